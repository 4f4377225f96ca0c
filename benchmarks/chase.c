/* The pointer chase's loop in C. Returns where it has got to after so many loads. */
void *
follow(void **at, long loads)
{
	while (loads-- > 0)
		at = *at;
	return at;
}
