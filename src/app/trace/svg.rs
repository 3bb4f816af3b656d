//! A timeline as a diagram. Time runs down the page, with the lanes on the left and words on the right.

use std::{collections::HashSet, ops::Range};

use super::{
    lanes::Lanes,
    timeline::{Barrier, Frame, Part, Step, Timeline},
};

const MARGIN: usize = 24;
const LANE: usize = 20;
const ROW: usize = 20;
/// The line below a barrier that gives its reason.
const REASON: usize = 15;
/// Where the words' second and third columns start, and where they end.
const COLUMNS: [usize; 3] = [184, 344, 720];
/// The legend's first line.
const LEGEND: usize = 68;

const STYLE: &str = "\
text{font:12px 'Segoe UI',Helvetica,Arial,sans-serif;fill:#1f2328}\
.title{font-size:17px;font-weight:600}.strong{font-weight:600}.frame{font-weight:600;fill:#fff}\
.name{font-family:ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}\
.soft{fill:#59636e;font-size:11px}.why{fill:#59636e;font-size:11px;font-style:italic}.queue{fill:#6639ba}";
const INK: &str = "#1f2328";
const PASS_BAND: &str = "#e9edf1";
const QUEUE_LINE: &str = "#8250df";
const BUFFER: &str = "#b6bec7";

/// How each layout's name starts, and its colour. They differ for colour-blind readers too.
const LAYOUTS: [(&str, &str); 7] = [
    ("SHADER_READ_ONLY", "#8ccbf0"),
    ("COLOR_ATTACHMENT", "#e06a10"),
    ("DEPTH_STENCIL_ATTACHMENT", "#8a5a2b"),
    ("GENERAL", "#cc79a7"),
    ("TRANSFER_SRC", "#e8d534"),
    ("TRANSFER_DST", "#009e73"),
    ("PRESENT_SRC", "#0b5394"),
];

struct Diagram {
    lanes: Lanes,
    /// Where each lane's present colour began, and the colour.
    open: Vec<Option<(usize, &'static str)>>,
    /// The colours that have been used, for the legend.
    used: HashSet<&'static str>,
    /// What lies behind the lanes, the lanes, and what lies on them.
    layers: [String; 3],
    /// Where the words start.
    words: usize,
    /// The top of the next row.
    y: usize,
}

pub(super) fn write(timeline: &Timeline) -> String {
    let lanes = Lanes::of(timeline);
    let (count, words) = (lanes.0.len(), MARGIN + lanes.0.len() * LANE + 20);
    let (used, layers) = Default::default();
    let mut diagram = Diagram { lanes, open: vec![None; count], used, layers, words, y: LEGEND + 2 * ROW };
    diagram.lane_names();
    let (mut explained, mut previous): (HashSet<&str>, Option<&Frame>) = Default::default();
    for frame in &timeline.frames {
        diagram.heading(frame, frame.gap_after(previous.replace(frame)));
        for step in &frame.events {
            match step {
                Step::Barrier(barrier) => diagram.barrier(barrier, explained.insert(barrier.name)),
                Step::Pass { name, binds } => diagram.pass(name, binds),
                _ => diagram.queue_step(step),
            }
        }
    }
    (0..count).for_each(|lane| diagram.close(lane, diagram.y));

    let (width, height, title) = (diagram.right() + MARGIN, diagram.y + MARGIN, timeline.title());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n{}{}{}{}</svg>\n",
        escape(&title),
        rect(0..width, 0..height, "#fff"),
        text(MARGIN, 36, "title", &title),
        diagram.legend(),
        diagram.layers.concat(),
    )
}

impl Diagram {
    fn right(&self) -> usize {
        self.words + COLUMNS[2]
    }

    /// Takes the next `height` of the page, and returns its middle.
    fn row(&mut self, height: usize) -> usize {
        self.y += height;
        self.y - height / 2
    }

    fn say(&mut self, column: usize, middle: usize, class: &str, words: &str) {
        if !words.is_empty() {
            self.layers[2] += &text(self.words + column, middle + 4, class, words);
        }
    }

    fn lane_names(&mut self) {
        let labels: Vec<String> = self.lanes.0.iter().map(|lane| self.lanes.label(lane)).collect();
        self.y += labels.iter().map(|label| 6 * label.chars().count()).max().unwrap_or(0);
        for (lane, label) in labels.iter().enumerate() {
            let (x, y) = (centre(lane) + 3, self.y);
            self.layers[2] +=
                &format!("<text transform=\"translate({x} {y}) rotate(-60)\">{}</text>\n", escape(label));
        }
    }

    fn heading(&mut self, frame: &Frame, gap: Option<String>) {
        if let Some(gap) = gap {
            let middle: usize = self.row(2 * ROW);
            self.layers[2] += &rect(MARGIN..self.words, middle - 6..middle + 10, "#fff");
            self.say(0, middle + 2, "why", &gap);
        }
        let middle: usize = self.row(ROW + 14);
        self.layers[2] += &rect(self.words - 8..self.right(), middle - 11..middle + 11, INK);
        self.layers[0] += &rect(MARGIN..self.words, middle..middle + 1, INK);
        self.say(0, middle, "frame", &frame.heading());
    }

    fn barrier(&mut self, barrier: &Barrier, with_reason: bool) {
        let (middle, covered) = (self.row(ROW), self.lanes.covered_by(&barrier.on));
        let layout: Option<&str> = barrier.destination.layout.as_deref();
        let known = LAYOUTS.iter().find(|(name, _)| layout.is_some_and(|layout| layout.starts_with(name)));
        covered.clone().for_each(|lane| self.paint(lane, middle, known.map_or(BUFFER, |(_, colour)| colour)));
        let across: Range<usize> = centre(covered.start) - 9..centre(covered.end - 1) + 9;
        self.layers[0] += &dashes(across.end..self.words - 6, middle, "#c4cad1", "1 3");

        let Barrier { name, why, source, destination, .. } = barrier;
        let tip: String = escape(&format!("{name}: {why}\nafter {source}\nbefore {destination}"));
        self.layers[2] += &format!("<g><title>{tip}</title>\n{}", rect(across, middle - 2..middle + 2, INK));
        self.say(0, middle, "name", name);
        self.say(COLUMNS[0], middle, "", &self.lanes.label(&barrier.on));
        self.say(COLUMNS[1], middle, "soft", &barrier.change());
        self.layers[2] += "</g>\n";
        if with_reason {
            let middle: usize = self.row(REASON);
            self.say(14, middle - 3, "why", why);
        }
    }

    fn pass(&mut self, name: &str, binds: &[Part]) {
        let middle: usize = self.row(ROW + 2);
        self.layers[0] += &rect(MARGIN..self.right(), middle - 9..middle + 9, PASS_BAND);
        for lane in binds.iter().flat_map(|part| self.lanes.covered_by(part)).collect::<Vec<usize>>() {
            if self.open[lane].is_none() {
                self.paint(lane, middle - 9, BUFFER);
            }
            self.layers[2] += &dot(centre(lane), middle);
        }
        self.say(0, middle, "strong", name);
        self.say(COLUMNS[0], middle, "soft", &self.lanes.labels(binds));
    }

    fn queue_step(&mut self, step: &Step) {
        // Where a command buffer begins says nothing about the order on the GPU.
        let Some((verb, rest)) = step.in_words().filter(|_| !matches!(step, Step::Begin { .. })) else {
            return;
        };
        let middle: usize = self.row(ROW);
        self.layers[2] += &dashes(MARGIN..self.words - 6, middle, QUEUE_LINE, "5 3");
        self.say(0, middle, "queue", &format!("{verb} {rest}"));
    }

    /// Gives `lane` a colour from `y` down.
    fn paint(&mut self, lane: usize, y: usize, colour: &'static str) {
        self.close(lane, y);
        self.open[lane] = Some((y, colour));
        self.used.insert(colour);
    }

    fn close(&mut self, lane: usize, y: usize) {
        let (x, top) = (centre(lane), self.open[lane].take());
        self.layers[1] += &match top {
            Some((top, BUFFER)) => rect(x - 3..x + 3, top..y, BUFFER),
            Some((top, colour)) => rect(x - 6..x + 6, top..y, colour),
            None => String::new(),
        };
    }

    fn legend(&self) -> String {
        let mut legend: String = rect(MARGIN..MARGIN + 18, LEGEND - 10..LEGEND - 6, INK)
            + &text(MARGIN + 24, LEGEND - 4, "soft", "barrier")
            + &rect(MARGIN + 84..MARGIN + 102, LEGEND - 15..LEGEND - 1, PASS_BAND)
            + &text(MARGIN + 108, LEGEND - 4, "soft", "pass")
            + &dot(MARGIN + 164, LEGEND - 8)
            + &text(MARGIN + 174, LEGEND - 4, "soft", "bound to the pass's shaders")
            + &dashes(MARGIN + 344..MARGIN + 365, LEGEND - 8, QUEUE_LINE, "5 3")
            + &text(
                MARGIN + 372,
                LEGEND - 4,
                "soft",
                "queue or semaphore. Time runs down, in recording order.",
            );
        let mut x: usize = MARGIN;
        for (name, colour) in
            LAYOUTS.into_iter().chain([("buffer", BUFFER)]).filter(|(_, colour)| self.used.contains(colour))
        {
            legend += &(rect(x..x + 12, LEGEND + 6..LEGEND + 18, colour)
                + &text(x + 16, LEGEND + 16, "soft", name));
            x += 30 + 15 * name.len() / 2;
        }
        legend
    }
}

fn centre(lane: usize) -> usize {
    MARGIN + lane * LANE + LANE / 2
}

fn rect(x: Range<usize>, y: Range<usize>, fill: &str) -> String {
    format!(
        "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{fill}\"/>\n",
        x.start,
        y.start,
        x.len(),
        y.len()
    )
}

fn dashes(Range { start, end }: Range<usize>, y: usize, stroke: &str, pattern: &str) -> String {
    format!("<path d=\"M{start} {y}.5H{end}\" stroke=\"{stroke}\" stroke-dasharray=\"{pattern}\"/>\n")
}

fn dot(x: usize, y: usize) -> String {
    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"3.5\" fill=\"#fff\" stroke=\"{INK}\" stroke-width=\"1.5\"/>\n")
}

fn text(x: usize, y: usize, class: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{}</text>\n", escape(words))
}

/// For the content of an element. Nothing of the user's goes into an attribute.
fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
