package dev.benchbook.chart;

import dev.benchbook.text.Units;
import java.awt.Graphics2D;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Base64;
import java.util.function.Consumer;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGIDGenerator;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** A picture as SVG. It is shown at a size in points, and drawn in units of its own. */
record SvgFile(int widthInPoints, int heightInPoints, int width, int height, String fontFamily) {
    String ofBitmap(byte[] png) {
        return Units.format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"><image width=\"100%%\" height=\"100%%\" href=\"data:image/png;base64,%s\"/></svg>",
                widthInPoints, heightInPoints, Base64.getEncoder().encodeToString(png));
    }

    /** {@code id} differs between pictures, as those on one page share their names for clipping paths. */
    String ofShapes(Consumer<Graphics2D> paint, String id) throws IOException {
        SVGGeneratorContext context = SVGGeneratorContext.createDefault(emptyDocument());
        context.setComment(null);
        context.setPrecision(2);
        context.setIDGenerator(new SVGIDGenerator() {
            @Override
            public String generateID(String prefix) {
                return super.generateID(prefix) + "-" + id.substring(0, 8);
            }
        });
        SVGGraphics2D graphics = new SVGGraphics2D(context, false);
        paint.accept(graphics);
        Element root = graphics.getRoot();
        root.setAttribute("width", Integer.toString(widthInPoints));
        root.setAttribute("height", Integer.toString(heightInPoints));
        root.setAttribute("viewBox", "0 0 " + width + " " + height);
        root.setAttribute("font-family", fontFamily);
        NodeList elements = root.getElementsByTagName("*");
        for (int i = 0; i < elements.getLength(); i++) {
            ((Element) elements.item(i))
                    .removeAttribute("font-family"); // Java's logical names mean nothing to a browser
        }
        StringWriter text = new StringWriter();
        graphics.stream(root, text, false, false);
        return text.toString().substring(text.toString().indexOf("<svg"));
    }

    private static Document emptyDocument() {
        try {
            return DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .getDOMImplementation()
                    .createDocument("http://www.w3.org/2000/svg", "svg", null);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
