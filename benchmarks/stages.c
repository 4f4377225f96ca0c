/* Three stages of arithmetic, for the benchmark of why(...). The argument is the work of the smallest, in percent of its usual. */
#include <stdlib.h>

static volatile unsigned long sink;

#define STAGE(name, factor) \
    static __attribute__((noinline)) void name(long steps) \
    { \
        unsigned long value = 1; \
        while (steps-- > 0) \
            value = value * factor + (value >> 29); \
        sink = value; \
    }

STAGE(parse, 2862933555777941757UL)
STAGE(plan, 3202034522624059733UL)
STAGE(execute, 6364136223846793005UL)

int main(int argc, char **argv)
{
    for (int i = 0; argc == 2 && i < 1000; i++) {
        parse(30000);
        plan(200 * atol(argv[1]));
        execute(50000);
    }
    return argc != 2;
}
