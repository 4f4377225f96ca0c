package dev.benchbook.treatment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MallocTest extends NativeFixture {
    private static final String JEMALLOC = "libjemalloc.so.2";

    /** Its metrics are the bits that some block's address has, and those that all have, modulo 256. */
    private static final String EVERY_FUNCTION = """
            #define _GNU_SOURCE
            #include <assert.h>
            #include <malloc.h>
            #include <stdint.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            extern void *_Znwm(size_t) __attribute__((weak));
            extern void _ZdlPv(void *) __attribute__((weak));
            unsigned some, all = 255;
            char *seen(void *p) { some |= (uintptr_t) p & 255; all &= (uintptr_t) p; return p; }
            int main(void) {
                for (size_t n = 1; n < 3000000; n += n / 3 + 1) {
                    void *aligned;
                    char *p = seen(malloc(n)), *zeros = seen(calloc(n, 1));
                    assert(malloc_usable_size(p) >= n);
                    for (size_t i = 0; i < n; i++) { p[i] = i % 251; assert(!zeros[i]); }
                    p = seen(realloc(p, 3 * n));
                    p = seen(reallocarray(p, n, 1));
                    for (size_t i = 0; i < n; i++) assert(p[i] == (char) (i % 251));
                    assert(!posix_memalign(&aligned, 8, n));
                    free(seen(aligned)); free(seen(strdup("text"))); seen(memalign(16, n));
                    if (_Znwm) _ZdlPv(seen(_Znwm(n)));
                    assert((uintptr_t) aligned_alloc(64, 64) % 64 == 0 && (uintptr_t) valloc(n) % 4096 == 0);
                    aligned = memalign(8192, 6);
                    assert((uintptr_t) aligned % 8192 == 0);
                    assert(!strcmp(realloc(strcpy(aligned, "whole"), n + 6), "whole"));
                    memset(zeros, 1, n); free(zeros); free(p);
                }
                volatile size_t most = SIZE_MAX;
                assert(!malloc(most) && !calloc(most / 2, 4));
                fprintf(stderr, "some %u all %u\\n", some, all);
            }
            """;

    private Program everyFunction() throws IOException {
        return compile("every.c", EVERY_FUNCTION)
                .metric("some", "", "some (\\d+)")
                .metric("all", "", "all (\\d+)");
    }

    @Test
    void everyAllocationFunctionPlacesItsBlocksAndTheBaselineHasTheWrapperToo() throws IOException {
        Results results = once(everyFunction())
                .baseline("A")
                .variant("on", Alignment.malloc(256))
                .variant("past", Alignment.malloc(256, 48))
                .run();

        assertComplete(results, "A", "on", "past");
        assertThat(results.figures("A", "some")).containsExactly(240);
        assertThat(results.figures("on", "some")).containsExactly(0);
        assertThat(results.figures("past", "some")).containsExactly(48);
        assertThat(results.figures("past", "all")).containsExactly(48);
        assertThat(found(results, "A", "malloc's blocks")).contains("so for 32 of 32 from the program's own functions");
    }

    @ParameterizedTest
    @CsvSource({JEMALLOC, "libmimalloc.so.2"})
    void anAllocatorServesMallocAndItsBlocksCanBePlaced(String library) throws IOException {
        Results results = once(everyFunction())
                .baseline("A")
                .variant("B", allocator(library), Alignment.malloc(256, 112))
                .run();

        assertComplete(results, "A", "B");
        assertThat(found(results, "A", "malloc")).contains("that of libc.so.6, in every-c");
        assertThat(found(results, "B", "malloc").getFirst()).startsWith("that of " + library);
        assertThat(results.figures("B", "some")).containsExactly(112);
        assertThat(results.figures("B", "all")).containsExactly(112);
    }

    @Test
    void aLibraryThatIsMissingOrHasNoMallocIsNotRun() throws IOException {
        compile("empty lib.c", "int nothing;", "-shared", "-fPIC");
        Results results = once(compile(
                        "fixed.c", HEAP + "void *(*taken(void))(size_t) { return malloc; }", "-no-pie", "-fno-pic"))
                .baseline("A")
                .variant("missing", Allocator.of("libnone.so.9"))
                .variant("empty", Allocator.of(folder.resolve("empty lib-c")))
                .run();

        assertThat(found(results, "A", "malloc")).contains("that of libc.so.6, in fixed-c");
        assertNotRun(results, "missing", "no library libnone.so.9");
        assertNotRun(results, "empty", "does not take over", "libc.so.6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -static | int unused;                                                                   | linked statically
            -O0     | char *banner = "<jemalloc>: error";                                           | has jemalloc built in
            -O0     | void *malloc(size_t n) { return sbrk((n + 15) & -16); } void free(void *p) {} | a malloc of its own
            -rdynamic | void *_Znwm(size_t n) { return sbrk(n); }                                     | an operator new or delete
            """)
    void aProgramThatNoLibraryCanReachIsNotRun(String option, String more, String reason) throws IOException {
        Results results = once(compile("own.c", HEAP + more, option))
                .baseline("A")
                .variant("placed", Alignment.malloc(64))
                .variant("other", allocator(JEMALLOC))
                .run();

        assertComplete(results, "A");
        assertNotRun(results, "placed", reason);
        assertNotRun(results, "other", reason);
    }

    @Test
    @Tag("server")
    void aServersBackendsGetBoth() {
        Results results = brief("server")
                .baseline("A")
                .variant("B", allocator(JEMALLOC), Alignment.malloc(64, 16), Env.of("LD_PRELOAD", "libanl.so.1"))
                .run();

        assertComplete(results, "A", "B");
        assertThat(found(results, "B", "malloc")).containsOnly("that of libjemalloc.so.2, in postgres");
        assertThat(found(results, "B", "malloc's blocks")).hasSize(2);
    }

    @Test
    void theStackStartsWhereTheRoundHasDrawnItWhateverTheVariables() throws IOException {
        Program size = compile("size.c", """
                #include <stdio.h>
                #include <string.h>
                int main(int count, char **arguments, char **variables) {
                    size_t bytes = 9 + strlen(arguments[0]);
                    while (*variables) bytes += 9 + strlen(*variables++);
                    fprintf(stderr, "size %zu\\n", 1 + bytes % 4096);
                }
                """);
        Results results = once(size.metric("size", "", "size (\\d+)"))
                .rounds(3)
                .baseline("A")
                .variant("B", Env.of("LONG", "x".repeat(5000)))
                .run();

        assertThat(results.figures("B", "size")).hasSize(3).isEqualTo(results.figures("A", "size"));
        assertThat(DoubleStream.of(results.figures("A", "size")).distinct().count())
                .isGreaterThan(1);
    }

    @Test
    void mistakesAreRefusedAsTheyAreWritten() {
        assertThatThrownBy(() -> Alignment.malloc(48)).hasMessageContaining("Give 16, 32, 64");
        assertThatThrownBy(() -> Alignment.malloc(64, 8)).hasMessageContaining("multiple of 16 below 64");
        assertThatThrownBy(() -> Alignment.malloc(64, 64)).hasMessageContaining("multiple of 16 below 64");
        assertThatThrownBy(() -> HugePages.transparent("4kB")).hasMessageContaining("HugePages.off()");
        assertThatThrownBy(() -> Experiment.of("memory")
                        .workload(Memory.mmap("1MB"))
                        .baseline("A", Alignment.malloc(64))
                        .plan())
                .hasMessageContaining("not PostgreSQL, a Service or a Program");
    }
}
