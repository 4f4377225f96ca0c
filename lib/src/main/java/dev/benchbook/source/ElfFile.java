package dev.benchbook.source;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.benchbook.text.Json;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * What identifies a linked program or library, whether or not it has been stripped or its run path has been edited since.
 *
 * @param hash of the sections that are loaded, but for those that hold the run path, and notes
 */
record ElfFile(String hash, String runPath) {
    /** The magic number, and the codes for 64 bits and for little-endian. */
    private static final byte[] IDENTIFICATION = {0x7f, 'E', 'L', 'F', 2, 1};

    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SHT_STRTAB = 3;
    private static final int SHT_DYNAMIC = 6;
    private static final int SHT_NOTE = 7;
    private static final int SHT_NOBITS = 8;
    private static final int SHF_ALLOC = 2;
    private static final Set<Long> DT_RPATH_AND_RUNPATH = Set.of(15L, 29L);

    private record Section(int type, long flags, long offset, long size, int link) {
        static Section read(MemorySegment file, long at) {
            return new Section(
                    file.get(JAVA_INT_UNALIGNED, at + 4),
                    file.get(JAVA_LONG_UNALIGNED, at + 8),
                    file.get(JAVA_LONG_UNALIGNED, at + 24),
                    file.get(JAVA_LONG_UNALIGNED, at + 32),
                    file.get(JAVA_INT_UNALIGNED, at + 40));
        }
    }

    /** Empty for any other kind of file. */
    static Optional<ElfFile> read(Path path) {
        try (FileChannel channel = FileChannel.open(path);
                Arena arena = Arena.ofConfined()) {
            MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            if (file.asSlice(0, IDENTIFICATION.length).mismatch(MemorySegment.ofArray(IDENTIFICATION)) >= 0) {
                return Optional.empty();
            }
            long table = file.get(JAVA_LONG_UNALIGNED, 40);
            List<Section> sections = LongStream.range(0, Short.toUnsignedInt(file.get(JAVA_SHORT_UNALIGNED, 60)))
                    .mapToObj(i -> Section.read(file, table + i * SECTION_HEADER_BYTES))
                    .toList();
            return sections.stream()
                    .filter(section -> section.type == SHT_DYNAMIC)
                    .findFirst()
                    .map(dynamic -> runPath(file, dynamic, sections.get(dynamic.link)))
                    .or(() -> Optional.of(""))
                    .filter(_ -> !sections.isEmpty())
                    .map(runPath -> new ElfFile(hash(file, sections), runPath));
        } catch (IOException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    private static String hash(MemorySegment file, List<Section> sections) {
        MessageDigest digest = Json.sha256();
        sections.stream()
                .filter(section -> (section.flags & SHF_ALLOC) != 0
                        && !Set.of(SHT_STRTAB, SHT_DYNAMIC, SHT_NOTE, SHT_NOBITS)
                                .contains(section.type))
                .forEach(section ->
                        digest.update(file.asSlice(section.offset, section.size).asByteBuffer()));
        return HexFormat.of().formatHex(digest.digest());
    }

    private static String runPath(MemorySegment file, Section dynamic, Section strings) {
        return LongStream.iterate(dynamic.offset, at -> at < dynamic.offset + dynamic.size, at -> at + 2 * Long.BYTES)
                .filter(at -> DT_RPATH_AND_RUNPATH.contains(file.get(JAVA_LONG_UNALIGNED, at)))
                .mapToObj(at -> file.getString(strings.offset + file.get(JAVA_LONG_UNALIGNED, at + Long.BYTES)))
                .findFirst()
                .orElse("");
    }
}
