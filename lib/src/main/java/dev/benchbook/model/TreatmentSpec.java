package dev.benchbook.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** Internal. What a variant changes, as it is stored. Each kind is a record in the package {@code treatment}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface TreatmentSpec {
    /** A service that lists the kinds, so that this package need not know them. */
    interface Registry {
        List<Class<?>> kinds();
    }

    /** What the treatment decides. A variant cannot have two that decide the same. */
    String subject();

    /** The entries of a trial's settings that it decides, besides the one that its subject may name. */
    default List<String> settings() {
        return List.of();
    }
}
