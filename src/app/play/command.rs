//! The `render` command that makes what the window shows.

use std::{borrow::Cow, path::Path};

use super::{Comparison, player::Player};
use crate::{Light, app::options::PipelineOptions};

/// While paused, the command for this one frame, and otherwise for a video. `render` cannot put two
/// effects side by side, so the two blurs get a line each.
pub(super) fn of(player: &Player) -> String {
    let pipeline = &player.pipeline;
    let enabled = pipeline.chain.effects().filter(|&(_, enabled)| enabled);
    let chain: Vec<String> = enabled.map(|(effect, _)| effect.to_string()).collect();
    match &pipeline.rival {
        None => line(player, &chain, "afterimage"),
        Some(rival) => {
            format!("{}\n{}", line(player, &chain, "left"), line(player, &[rival.to_string()], "right"))
        }
    }
}

fn line(player: &Player, effects: &[String], output: &str) -> String {
    let (pipeline, options): (_, &PipelineOptions) = (&player.pipeline, &player.options);
    // Otherwise a name that starts with a dash would be taken for an option.
    let dashed: bool = options.input.to_string_lossy().starts_with('-') && options.input != Path::new("-");
    let input = if dashed { Path::new(".").join(&options.input) } else { options.input.clone() };
    let mut words: Vec<String> = vec!["afterimage".into(), "render".into(), input.display().to_string()];
    let mut option =
        |name: &str, value: Option<String>| words.extend(value.into_iter().flat_map(|v| [name.into(), v]));

    effects.iter().for_each(|effect| option("-e", Some(effect.clone())));
    let size = pipeline.frames().extent;
    option("--size", pipeline.is_scene().then(|| format!("{}x{}", size.width, size.height)));
    option("--msaa", options.msaa.map(|samples| samples.to_string()));
    option("--light", (options.light == Light::Encoded).then(|| "encoded".into()));
    option("--input-fps", options.input_fps.map(|rate| rate.to_string()));
    option("--matrix", options.matrix.map(|matrix| format!("{matrix:?}").to_lowercase()));
    option("--range", options.range.map(|range| format!("{range:?}").to_lowercase()));
    option("--fps", options.fps.map(|rate| rate.to_string()));
    option("--shutter", options.shutter.map(|degrees| degrees.to_string()));
    option("--shutter-weights", options.shutter_weights.map(|shape| shape.to_string()));
    let still: bool = player.is_paused();
    option("--start", still.then(|| player.frame().to_string()));
    option("--frames", still.then(|| "1".into()));
    option("-o", Some(format!("{output}.{}", if still { "png" } else { "mp4" })));
    words.extend((Comparison::of(pipeline) == Comparison::Input).then(|| "--split".into()));
    words.iter().map(|word| quoted(word)).collect::<Vec<Cow<'_, str>>>().join(" ")
}

/// shlex also quotes `=`, which means nothing to a shell after the program's name.
fn quoted(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:/=".contains(c);
    if word.starts_with(char::is_alphabetic) && word.chars().all(plain) {
        return word.into();
    }
    // It refuses only NUL, which no argument can hold.
    shlex::try_quote(word).unwrap_or_default()
}
