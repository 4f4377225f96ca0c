/* Some builds' headers ask for this file, which current C libraries have folded into locale.h. */
#include <locale.h>
