/* The pointer chase in C. Arguments: bytes, and seconds. Prints nanoseconds a load, on ordinary pages. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#define LINE 64

static double
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

int
main(int count, char **arguments)
{
	size_t		bytes = count == 3 ? strtoull(arguments[1], NULL, 10) : 0;
	char	   *base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	void	  **at = (void **) base;
	double		result = 0;

	if (base == MAP_FAILED)
		return 2;
	madvise(base, bytes, MADV_NOHUGEPAGE);
	srandom(time(NULL));
	for (size_t i = 0; i < bytes / LINE; i++)
		*(void **) (base + i * LINE) = base + i * LINE;
	for (size_t i = bytes / LINE - 1; i > 0; i--)
	{
		void	  **own = (void **) (base + i * LINE);
		void	  **other = (void **) (base + random() % i * LINE);
		void	   *kept = *own;

		*own = *other;
		*other = kept;
	}
	for (int pass = 0; pass < 2; pass++)	/* the first warms up */
	{
		double		began = now();
		double		loads = 0;

		for (; now() - began < atof(arguments[2]); loads += 4096)
			for (int i = 0; i < 4096; i++)
				at = *at;
		result = 1e9 * (now() - began) / loads;
	}
	printf("%f\n", result);
	return at == NULL;
}
