package dev.benchbook.load.query;

import dev.benchbook.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;

/**
 * What a query gave: the lines that psql printed or, if there are none, the number of rows that it affected.
 *
 * @param hash of the lines, in any order
 */
record PrintedRows(String hash, String orderedHash, long rows) {
    static PrintedRows of(Path printed, long affected) throws IOException {
        MessageDigest line = Json.sha256();
        long sum = 0;
        long chain = 0;
        long rows = 0;
        try (InputStream in = Files.newInputStream(printed)) {
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                int start = 0;
                for (int at = 0; at < length; at++) {
                    if (buffer[at] == '\n') {
                        line.update(buffer, start, at - start);
                        long hash = ByteBuffer.wrap(line.digest()).getLong();
                        sum += hash;
                        chain = Long.rotateLeft(chain * 31, 1) + hash;
                        rows++;
                        start = at + 1;
                    }
                }
                line.update(buffer, start, length - start);
            }
        }
        long rest = ByteBuffer.wrap(line.digest()).getLong();
        return new PrintedRows(
                Long.toHexString(sum + rest), Long.toHexString(chain), Files.size(printed) == 0 ? affected : rows);
    }
}
