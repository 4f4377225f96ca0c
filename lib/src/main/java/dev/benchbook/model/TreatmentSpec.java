package dev.benchbook.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** Internal. What a variant changes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = TreatmentSpec.Pages.class, name = "Pages"),
    @JsonSubTypes.Type(value = TreatmentSpec.ServerSetting.class, name = "ServerSetting"),
    @JsonSubTypes.Type(value = TreatmentSpec.Binaries.class, name = "Binaries"),
    @JsonSubTypes.Type(value = TreatmentSpec.Pinning.class, name = "Pinning"),
    @JsonSubTypes.Type(value = TreatmentSpec.Placement.class, name = "Placement"),
    @JsonSubTypes.Type(value = TreatmentSpec.InMemory.class, name = "InMemory"),
    @JsonSubTypes.Type(value = TreatmentSpec.QuietHost.class, name = "QuietHost"),
    @JsonSubTypes.Type(value = TreatmentSpec.Descriptors.class, name = "Descriptors"),
    @JsonSubTypes.Type(value = TreatmentSpec.OutsideGroup.class, name = "OutsideGroup")
})
public sealed interface TreatmentSpec {
    /** What the treatment decides. A variant cannot have two that decide the same. */
    String subject();

    /** The pages of shared memory. {@code bytes} is the size of an explicit huge page, and otherwise 0. */
    record Pages(Mode mode, long bytes) implements TreatmentSpec {
        public enum Mode {
            OFF,
            TRANSPARENT,
            EXPLICIT
        }

        @Override
        public String subject() {
            return "huge pages";
        }
    }

    record ServerSetting(String name, String value) implements TreatmentSpec {
        @Override
        public String subject() {
            return name;
        }
    }

    record Binaries(String folder) implements TreatmentSpec {
        @Override
        public String subject() {
            return "the build";
        }
    }

    record Pinning(boolean client, List<Integer> cpus) implements TreatmentSpec {
        @Override
        public String subject() {
            return client ? "the client's CPUs" : "the server's CPUs";
        }
    }

    record Placement(Policy policy) implements TreatmentSpec {
        public enum Policy {
            LOCAL,
            REMOTE,
            INTERLEAVED
        }

        @Override
        public String subject() {
            return "NUMA placement";
        }
    }

    record InMemory(boolean walOnly) implements TreatmentSpec {
        @Override
        public String subject() {
            return "the RAM drive";
        }
    }

    record QuietHost() implements TreatmentSpec {
        @Override
        public String subject() {
            return "the quiet preset";
        }
    }

    record Descriptors(int offset) implements TreatmentSpec {
        @Override
        public String subject() {
            return "the buffer descriptors";
        }
    }

    record OutsideGroup() implements TreatmentSpec {
        @Override
        public String subject() {
            return "hugetlb_shm_group";
        }
    }
}
