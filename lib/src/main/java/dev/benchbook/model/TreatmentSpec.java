package dev.benchbook.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.benchbook.text.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Internal. What a variant changes, as it is stored. Each kind is a record in the package {@code treatment}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface TreatmentSpec {

    /** What the treatment controls. A variant cannot have two treatments that control the same thing. */
    String subject();

    /** The call that makes it, such as {@code HugePages.of("2MB")}. */
    String call();

    /** Whether it names a program, a library or a command, which even checking it against a machine might run. */
    default boolean namesCode() {
        return false;
    }

    /** A call with these arguments. */
    static String call(String method, Object... arguments) {
        return Call.of(method, arguments).toString();
    }

    /** The keys of a trial's settings that it controls, in addition to any that {@link #subject} names. */
    default List<String> settings() {
        return List.of();
    }

    /** How many connections it takes. Every variant's server gets room for them, so that they do not differ in that. */
    default int sessions() {
        return 0;
    }

    /** The same, with what may name something else tomorrow, such as a branch, fixed as it is now. */
    default TreatmentSpec pinned() {
        return this;
    }

    /** The files that go with it to another machine, by the paths under which a worker asks for them. */
    default Map<String, Path> travellingFiles() {
        return Map.of();
    }
}
