//! A timeline for the terminal. A barrier's reason and scopes are given where it first appears.

use std::collections::HashSet;

use super::{
    lanes::Lanes,
    timeline::{Frame, Step, Timeline},
};

pub(super) fn write(timeline: &Timeline) -> String {
    let lanes = Lanes::of(timeline);
    let names: usize = timeline.barriers().map(|barrier| barrier.name.len()).max().unwrap_or(0);
    let resources: usize =
        timeline.barriers().map(|barrier| lanes.label(&barrier.on).chars().count()).max().unwrap_or(0);
    let mut lines: Vec<String> = vec![timeline.title()];
    let (mut explained, mut previous): (HashSet<_>, Option<&Frame>) = Default::default();
    for frame in &timeline.frames {
        lines.extend(frame.gap_after(previous.replace(frame)).map(|gap| format!("\n{gap}.")));
        lines.push(format!("\n{}", frame.heading()));
        for step in &frame.events {
            match step {
                Step::Barrier(barrier) => {
                    let (name, on) = (barrier.name, lanes.label(&barrier.on));
                    lines.push(format!("    barrier  {name:names$}  {on:resources$}  {}", barrier.change()));
                    if explained.insert(barrier.kind()) {
                        lines.push(format!("               because {}", barrier.why));
                        lines.push(format!("               after   {}", barrier.source));
                        lines.push(format!("               before  {}", barrier.destination));
                    }
                }
                Step::Pass { name, binds } if binds.is_empty() => lines.push(format!("    pass     {name}")),
                Step::Pass { name, binds } => {
                    lines.push(format!("    pass     {name:names$}  binds {}", lanes.labels(binds)))
                }
                _ => lines.extend(step.in_words().map(|(verb, rest)| format!("  {verb} {rest}"))),
            }
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
