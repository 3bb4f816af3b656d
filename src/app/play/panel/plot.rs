//! GPU time for each pass, stacked, over the last frames.

use std::{collections::VecDeque, time::Duration};

use egui::{Align, Align2, FontId, Layout, Rect, RichText, Ui, pos2, vec2};

use super::theme;
use crate::app::play::painter;

const FRAMES: usize = 60;
const LEGEND_WIDTH: f32 = 170.0;
const LEGEND_ROW: f32 = 14.0;

/// The seconds of each pass in one drawing of the window.
type Column = Vec<(&'static str, f32)>;

#[derive(Default)]
pub(super) struct Plot {
    columns: VecDeque<Column>,
    unfinished: Column,
    /// Every pass so far, so that each keeps its colour when others come and go.
    seen: Vec<&'static str>,
}

impl Plot {
    pub(super) fn count(&mut self, pass: &'static str, time: Duration) {
        if pass == painter::GLYPH_PASS {
            return;
        }
        if !self.seen.contains(&pass) {
            self.seen.push(pass);
        }
        add(&mut self.unfinished, pass, time.as_secs_f32());
        if pass == painter::PASS {
            let column: Column = std::mem::take(&mut self.unfinished);
            // Redrawing only the panel would push the last frames out of a paused plot.
            self.columns.extend((column.len() > 1).then_some(column));
            self.columns.drain(..self.columns.len().saturating_sub(FRAMES));
        }
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        // The passes of the newest frame, in its order, and the mean of each over the frames that ran it.
        let mut means: Column = self.columns.back().cloned().unwrap_or_default();
        for (pass, mean) in &mut means {
            let times = self.columns.iter().flatten().filter(|(name, _)| name == pass);
            *mean = times.clone().map(|(_, time)| time).sum::<f32>() / times.count() as f32;
        }
        let total: f32 = means.iter().fold(0.0, |total, (_, mean)| total + mean);
        ui.horizontal(|ui| {
            theme::caption(ui, "GPU time");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(text(total)).monospace())
            });
        });

        let (area, painter) = (ui.available_rect_before_wrap(), ui.painter());
        let (chart, legend) = area.split_left_right_at_x((area.right() - LEGEND_WIDTH).max(area.left()));
        painter.rect_filled(chart, 3, theme::BACKDROP);
        let colour = |pass: &str| {
            theme::SERIES[self.seen.iter().position(|&seen| seen == pass).unwrap_or(0) % theme::SERIES.len()]
        };
        // Scaled by the mean, so that one slow frame does not flatten the rest.
        let (width, points_a_second) =
            (chart.width() / FRAMES as f32, chart.height() / (1.6 * total).max(1e-9));
        let mut bars = egui::Mesh::default();
        for (back, column) in self.columns.iter().rev().enumerate() {
            let (right, mut bottom) = (chart.right() - width * back as f32, chart.bottom());
            for (pass, time) in column {
                let top: f32 = (bottom - time * points_a_second).max(chart.top());
                bars.add_colored_rect(
                    Rect::from_x_y_ranges(right - width..=right, top..=bottom),
                    colour(pass).gamma_multiply(0.85),
                );
                bottom = top;
            }
        }
        painter.add(bars);

        // If they do not all fit, the slowest are listed.
        let rows = (legend.height() / LEGEND_ROW) as usize;
        let is_listed = |mean: f32| means.iter().filter(|(_, other)| *other > mean).count() < rows;
        let listed = means.iter().rev().filter(|(_, mean)| is_listed(*mean));
        for (row, (pass, mean)) in listed.enumerate() {
            let left = pos2(legend.left() + 12.0, legend.top() + LEGEND_ROW * (row as f32 + 0.5));
            painter.circle_filled(left, 3.0, colour(pass));
            painter.text(
                left + vec2(8.0, 0.0),
                Align2::LEFT_CENTER,
                pass,
                FontId::proportional(11.5),
                theme::MUTED,
            );
            painter.text(
                pos2(legend.right(), left.y),
                Align2::RIGHT_CENTER,
                text(*mean),
                FontId::monospace(10.5),
                theme::TEXT,
            );
        }
    }
}

/// A pass may run several times for one drawing.
fn add(column: &mut Column, pass: &'static str, seconds: f32) {
    match column.iter_mut().find(|(name, _)| *name == pass) {
        Some((_, total)) => *total += seconds,
        None => column.push((pass, seconds)),
    }
}

fn text(seconds: f32) -> String {
    if seconds < 1e-3 { format!("{:.0} µs", seconds * 1e6) } else { format!("{:.1} ms", seconds * 1e3) }
}
