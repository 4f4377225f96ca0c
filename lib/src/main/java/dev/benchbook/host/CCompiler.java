package dev.benchbook.host;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Command;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. Compiles Benchbook's own C code on first use, and caches the result. */
public final class CCompiler {
    private CCompiler() {}

    /** The compiler's name or path. Throws {@link Unavailable} if it does not run. */
    public static String find() {
        String compiler = Directories.variable("BENCHBOOK_CC")
                .or(() -> Optional.of(Directories.home().resolve("tools/cc/bin/cc"))
                        .filter(Files::exists))
                .map(Path::toString)
                .orElse("cc");
        if (Command.of(compiler, "--version").attempt().status() != 0) {
            throw new Unavailable("It needs a C compiler, and " + compiler
                    + " does not run. Install gcc (on conda-forge: c-compiler), or name one in BENCHBOOK_CC.");
        }
        return compiler;
    }

    /** Compiles one file of source. The result's name is the prefix and a hash of all that it depends on. */
    public static Path compile(
            String prefix, String file, String source, List<String> options, String failure, Journal journal) {
        return compile(
                prefix + Json.fingerprint(List.of(source, options, System.getProperty("os.arch"))),
                Map.of(file, source),
                options,
                failure,
                journal);
    }

    /**
     * The compiled file. The compiler's messages are kept beside it, under the same name with .log.
     *
     * @param name differs for everything that the result depends on
     * @param sources the texts, by file name
     * @param failure the start of the message if they do not compile
     */
    public static Path compile(
            String name, Map<String, String> sources, List<String> options, String failure, Journal journal) {
        Path cache = Directories.own("modules");
        Path result = cache.resolve(name);
        if (Files.exists(result)) {
            return result;
        }
        try (Journal.Scratch build = journal.scratch(cache)) {
            for (Map.Entry<String, String> source : sources.entrySet()) {
                Files.writeString(build.path().resolve(source.getKey()), source.getValue());
            }
            Path output = build.path().resolve("output");
            Command.Finished compiled = Command.of(
                            find(),
                            options,
                            "-o",
                            output,
                            sources.keySet().stream()
                                    .filter(file -> file.endsWith(".c"))
                                    .sorted()
                                    .toList())
                    .in(build.path())
                    .environment("TMPDIR", build.path().toString())
                    .run(journal);
            if (compiled.status() != 0) {
                throw new Unavailable(failure + " The compiler says: "
                        + compiled.output()
                                .lines()
                                .filter(line -> line.contains("error"))
                                .limit(3)
                                .collect(joining(" ")));
            }
            Files.writeString(Path.of(result + ".log"), compiled.output());
            Command.of("sync", output).attempt().orFail("sync the compiled file");
            return Files.move(output, result, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BenchbookException("Cannot compile in " + cache + " (" + e + "). Make room there.", e);
        }
    }
}
