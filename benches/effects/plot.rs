//! SVG plots.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

/// A line's name and points.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// Distinct for colour-blind readers too.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(204, 121, 167),
];

/// Lines on logarithmic axes.
pub fn log_lines(path: &Path, title: &str, [x_name, y_name]: [&str; 2], lines: &[Series]) -> Result<()> {
    let span = |axis: fn(&(f64, f64)) -> f64| {
        let values = lines.iter().flat_map(|(_, points)| points).map(axis);
        values.clone().fold(f64::INFINITY, f64::min)..values.fold(0.0, f64::max)
    };
    let (across, up) = (span(|point| point.0), span(|point| point.1));
    let area = SVGBackend::new(path, (760, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(across.log_scale().base(2.0), (0.7 * up.start..1.4 * up.end).log_scale())?;
    let whole = |value: &f64| format!("{value:.0}");
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 15))
        .x_desc(x_name)
        .y_desc(y_name)
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .draw()?;
    for ((name, points), colour) in lines.iter().zip(COLOURS.iter().cycle()) {
        let stroke: ShapeStyle = colour.stroke_width(3);
        let line = chart.draw_series(LineSeries::new(points.iter().copied(), stroke))?;
        line.label(*name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE.mix(0.9))
        .draw()?;
    Ok(area.present()?)
}
