package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.chart.Chart;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Server;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.NativeOptions;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.jvm.JvmKind;
import dev.benchbook.system.postgres.BackendView;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.workload.Jmh;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Where data lies in relation to cache lines: malloc's blocks, a JVM's objects, or a stock server's shared memory, which needs a C compiler and its headers. */
public final class Alignment {
    private static final int PAGE = 4096;
    private static final int MALLOC_ALIGNMENT = 16;

    private Alignment() {}

    /**
     * Starts the array of buffer descriptors {@code offset} bytes past a cache line boundary: 0, 8, and so on up to 56.
     */
    public static Treatment bufferDescriptors(int offset) {
        Require.that(
                offset >= 0 && offset <= 56 && offset % 8 == 0,
                "The offset is " + offset
                        + ". Give 0, 8, 16 and so on up to 56: an atomic field must never straddle a cache line.");
        return new Treatment(new Descriptors(offset));
    }

    /** Starts every block from malloc and its kin on a multiple of so many bytes: 16, 32 and so on up to 4096. */
    public static Treatment malloc(int boundary) {
        return malloc(boundary, 0);
    }

    /**
     * Starts every block from malloc and its kin {@code offset} bytes past a multiple of {@code boundary}. An alignment that the program asks for is kept.
     * All variants get the same wrapper, and their blocks are padded by the experiment's largest boundary, so only the placement differs.
     */
    public static Treatment malloc(int boundary, int offset) {
        Require.that(
                boundary >= MALLOC_ALIGNMENT && boundary <= PAGE && Integer.bitCount(boundary) == 1,
                "The boundary is " + boundary + ". Give 16, 32, 64 and so on up to 4096.");
        Require.that(
                offset >= 0 && offset < boundary && offset % MALLOC_ALIGNMENT == 0,
                "The offset is " + offset + ". Give a multiple of 16 below " + boundary
                        + ": programs rely on malloc's blocks being aligned to 16 bytes.");
        return new Treatment(new Blocks(boundary, offset));
    }

    /** Starts every object of a JMH benchmark at a multiple of so many bytes: 8, which is the default, 16 and so on up to 256. */
    public static Treatment objects(int bytes) {
        Require.that(
                bytes >= 8 && bytes <= 256 && Integer.bitCount(bytes) == 1,
                "The alignment is " + bytes + ". Give 8, 16, 32, 64, 128 or 256.");
        return Jvm.options("-XX:ObjectAlignmentInBytes=" + bytes);
    }

    /**
     * Draws an object's fields over cache lines, as JOL finds them in the benchmark's JVM under these treatments.
     *
     * @param className that of a class in the benchmark's source, or the full name of any other
     */
    public static Chart picture(Jmh benchmark, String className, Treatment... treatments) {
        JmhSpec spec = (JmhSpec) benchmark.spec();
        LaunchPlan plan = new VariantTreatments(
                        Stream.of(treatments).map(Treatment::spec).toList())
                .addTo(new NamedSystem<>(new JvmKind(), spec).plan(Host.LOCAL));
        return new Chart(List.of(ObjectPicture.of(
                JvmKind.layout(spec, plan, className),
                Stream.of(treatments)
                        .map(treatment -> ", " + treatment.spec().subject())
                        .collect(joining()),
                Host.LOCAL.cacheLine())));
    }

    /**
     * Draws a C struct over cache lines, with its holes and the fields that straddle two lines. gdb reads it from the file's debug information.
     *
     * @param type as the source writes it, such as {@code "struct record"}
     * @param offsets how many bytes past a line it starts, with a picture for each; 0 if there is none
     */
    public static Chart picture(Path binary, String type, int... offsets) {
        int line = Host.LOCAL.cacheLine();
        Require.that(
                Arrays.stream(offsets).allMatch(offset -> offset >= 0 && offset < line),
                "An offset lies outside a cache line. Give 0 to " + (line - 1) + ".");
        StructLayout layout = StructLayout.read(binary, type);
        return new Chart(Arrays.stream(offsets.length == 0 ? new int[] {0} : offsets)
                .mapToObj(offset -> StructPicture.of(layout, offset, line))
                .toList());
    }

    /** Every named allocation in this server's shared memory: name, address, bytes, past_line (the address modulo a cache line) and alignment. */
    public static Table allocations(Postgres postgres) {
        record Allocation(String name, long address, long bytes) {}
        List<Allocation> all = withConnection(postgres, connection -> {
            long base = BackendView.sharedMemory(connection).start();
            return Sql.rows(connection, Sql.text("allocations")).stream()
                    .map(row ->
                            new Allocation(row.get(0), base + Long.parseLong(row.get(1)), Long.parseLong(row.get(2))))
                    .toList();
        });
        int line = Host.LOCAL.cacheLine();
        return TableBuilder.of("Shared memory", all)
                .text("name", Allocation::name)
                .text("address", one -> "0x" + Long.toHexString(one.address()))
                .count("bytes", Allocation::bytes)
                .whole("past_line", one -> (int) (one.address() % line))
                .whole("alignment", one -> (int) Math.min(PAGE, Long.lowestOneBit(one.address())))
                .table();
    }

    /** Draws descriptors over cache lines at each of these offsets, from the field offsets that this server was built with. */
    public static Chart picture(Postgres postgres, int... offsets) {
        Require.that(offsets.length > 0, "Give one or more offsets to draw, such as picture(pg, 0, 32).");
        Arrays.stream(offsets).forEach(Alignment::bufferDescriptors);
        List<BufferDescriptors.Field> fields =
                withConnection(ServerModule.loadedIn(postgres), BufferDescriptors::fields);
        return new Chart(Arrays.stream(offsets)
                .mapToObj(offset -> BufferDescriptors.picture(fields, offset, Host.LOCAL.cacheLine()))
                .toList());
    }

    private static <T> T withConnection(Postgres postgres, Function<Connection, T> query) {
        try (Server server = postgres.start();
                Connection connection = server.connect()) {
            return query.apply(connection);
        } catch (SQLException e) {
            throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
        }
    }

    @JsonTypeName("Descriptors")
    record Descriptors(int offset) implements TreatmentKind {
        @Override
        public String call() {
            return "Alignment.bufferDescriptors(" + offset + ")";
        }

        @Override
        public String subject() {
            return "the buffer descriptors";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withSettings(plan, settings -> ServerModule.moveDescriptors(settings, offset));
        }

        @Override
        public List<Evidence> verify(LaunchPlan plan, ProcessView system) {
            return List.of(BufferDescriptors.evidence(
                    system.capabilities().get(SqlServer.class).connection(),
                    offset,
                    plan.host().cacheLine()));
        }

        /** Late, so that the module is added to any shared_preload_libraries that another treatment sets. */
        @Override
        public Stage stage() {
            return Stage.LATE;
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }

    @JsonTypeName("Blocks")
    record Blocks(int boundary, int offset) implements TreatmentKind {
        @Override
        public String call() {
            return "Alignment.malloc(" + boundary + (offset == 0 ? "" : ", " + offset) + ")";
        }

        @Override
        public String subject() {
            return "malloc's blocks";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return plan.change(NativeOptions.class, options -> options.withPlacement(boundary, offset));
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(NativeOptions.NEED);
        }
    }
}
