package dev.benchbook.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Internal. What a variant changes, as it is stored. Each kind is a record in the package {@code treatment}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface TreatmentSpec {
    /** A {@link java.util.ServiceLoader} service that lists the kinds, so that this package need not depend on them. */
    interface Registry {
        List<Class<?>> kinds();
    }

    /** What the treatment controls. A variant cannot have two treatments that control the same thing. */
    String subject();

    /** The keys of a trial's settings that it controls, in addition to any that {@link #subject} names. */
    default List<String> settings() {
        return List.of();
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
