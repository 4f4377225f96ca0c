package dev.benchbook.chart;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import org.knowm.xchart.style.markers.Marker;

/** A marker that is twice as large as the others, so that it shows on top of one. */
final class Cross extends Marker {
    @Override
    public void paint(Graphics2D graphics, double x, double y, int size) {
        graphics.setStroke(new BasicStroke(1.5f));
        graphics.draw(new Line2D.Double(x - size, y - size, x + size, y + size));
        graphics.draw(new Line2D.Double(x - size, y + size, x + size, y - size));
    }
}
