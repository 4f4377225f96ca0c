package dev.benchbook.display;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import java.awt.image.RenderedImage;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Internal. Shows a value as the media types that the caller names, and an image as a picture. */
public final class MediaTypes {
    private static final String TEXT = "text/plain";

    private MediaTypes() {}

    /** The value in each of the types, with plain text as the fallback. Without types, as a cell shows it. */
    public static Displayable of(@Nullable Object value, List<String> types) {
        List<Bundle> usual = Rendering.of(value);
        if (types.isEmpty()) {
            return () -> usual;
        }
        Map<String, String> data =
                new HashMap<>(Map.of(TEXT, usual.stream().map(Bundle::text).collect(joining("\n"))));
        for (String given : types) {
            String type = StringUtils.substringBefore(given, ";").strip().toLowerCase(Locale.ROOT);
            Require.that(
                    type.matches("[\\w.+-]+/[\\w.+-]+"),
                    "\"" + given + "\" is not a media type. Give one such as text/html or image/png.");
            data.computeIfAbsent(
                    type,
                    _ -> usual.stream()
                            .flatMap(bundle -> Stream.ofNullable(bundle.data().get(type)))
                            .findFirst()
                            .orElseGet(() -> content(value, type)));
        }
        return new Bundle(data, Map.of());
    }

    static Bundle picture(RenderedImage image) {
        return new Bundle(
                Map.of(
                        "image/png",
                        content(image, "image/png"),
                        TEXT,
                        "An image of " + image.getWidth() + " × " + image.getHeight() + " pixels"),
                Map.of());
    }

    private static String content(@Nullable Object value, String type) {
        if (value instanceof CharSequence text) {
            return text.toString();
        }
        try {
            byte[] bytes =
                    switch (value) {
                        case byte[] given -> given;
                        case Path file -> Files.readAllBytes(file);
                        case File file -> Files.readAllBytes(file.toPath());
                        case RenderedImage image -> encoded(image, type);
                        case null, default -> {
                            Require.that(
                                    isText(type),
                                    "This value cannot be shown as " + type
                                            + ". Give an image, its bytes or its file.");
                            yield Rendering.text(value).getBytes(UTF_8);
                        }
                    };
            return isText(type) ? new String(bytes, UTF_8) : Base64.getEncoder().encodeToString(bytes);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot read " + value + ". A relative path starts in the notebook's folder.", e);
        }
    }

    private static boolean isText(String type) {
        return type.matches("text/.*|.*[/+](json|xml|javascript)");
    }

    private static byte[] encoded(RenderedImage image, String type) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Require.that(
                ImageIO.write(image, StringUtils.substringAfter(type, "/"), bytes),
                "This image cannot be written as " + type + ". Choose image/png.");
        return bytes.toByteArray();
    }
}
