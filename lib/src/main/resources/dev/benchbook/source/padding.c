/*
 * BYTES of unused code and data. The flag R keeps a section from --gc-sections. With FIRST, the code goes where the
 * linker puts it before all other code, main included.
 */
#define TEXT(value) #value
#define PADDING(section, flags, type, bytes) \
    __asm__(".pushsection " section ",\"" flags "R\",%" type "\n.balign 16\n.skip " TEXT(bytes) "\n.popsection");

#ifdef FIRST
PADDING(".text.unlikely.padding", "ax", "progbits", BYTES)
#else
PADDING(".text.padding", "ax", "progbits", BYTES)
#endif
PADDING(".rodata.padding", "a", "progbits", BYTES)
PADDING(".data.padding", "aw", "progbits", BYTES)
PADDING(".bss.padding", "aw", "nobits", BYTES)
