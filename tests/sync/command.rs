//! `afterimage trace`, as people run it.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::{Value, json};

use crate::{
    layer_sees_hazards,
    program::{Program, barriers, events, frames, succeed},
    skip,
};

fn write_clip(path: &Path) {
    fs::write(path, [&b"YUV4MPEG2 W2 H2 F30:1 C420jpeg\nFRAME\n"[..], &[128; 6]].concat()).unwrap();
}

fn assert_refused(command: &mut Command, code: i32, words: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && message.contains(words),
        "{command:?}: {}: {message}",
        output.status
    );
    assert!(output.stdout.is_empty());
}

fn numbers(timeline: &Value) -> Vec<u64> {
    frames(timeline).iter().map(|frame| frame["number"].as_u64().unwrap()).collect()
}

#[test]
fn every_format_has_the_listed_barriers_and_is_the_same_in_each_run() {
    let (program, pipeline) =
        (Program::default(), "-e motion-blur:frames=9 -e onion-skin --split --fps 30 --validate");
    let list: String = program.text(&format!("{pipeline} --list"));
    let timeline: Value = program.timeline(pipeline);
    let recorded: BTreeSet<&str> =
        barriers(&timeline).map(|barrier| barrier["name"].as_str().unwrap()).collect();
    assert_eq!((list.lines().count(), list.lines().collect()), (recorded.len(), recorded));
    for format in ["text", "JSON", "svg"] {
        let [first, second] = [0; 2].map(|_| program.text(&format!("{pipeline} --format {format}")));
        assert!(first == second, "two runs differ as {format}");
        for barrier in barriers(&timeline) {
            assert!(
                ["name", "why"].iter().all(|key| first.contains(barrier[key].as_str().unwrap())),
                "{format} lacks {barrier}"
            );
        }
    }
}

#[test]
fn slots_take_turns_and_the_cpu_stays_three_frames_ahead() {
    let timeline: Value = Program::default().timeline("-e motion-blur:frames=3 --frames 7");
    let reuses = barriers(&timeline)
        .filter(|barrier| barrier["name"] == "ring.reuse" && barrier["resource"] == "ring");
    assert_eq!(
        reuses.map(|barrier| barrier["layers"][0].clone()).collect::<Value>(),
        json!([0, 1, 2, 0, 1, 2, 0])
    );
    for (frame, number) in frames(&timeline).iter().zip(0u64..) {
        let waits = events(frame)
            .iter()
            .filter(|event| event["event"] == "host-wait" && event["semaphore"] == "main");
        let values: Vec<u64> = waits.map(|wait| wait["value"].as_u64().unwrap()).collect();
        assert_eq!(
            values,
            Vec::from_iter(number.checked_sub(3).map(|earlier| earlier + 1)),
            "frame {number}"
        );
    }
}

#[test]
fn a_long_ring_is_shown_where_it_wraps_and_a_range_as_it_is_asked_for() {
    let program = Program::default();
    assert_eq!(
        numbers(&program.timeline("--size 8x8 -e motion-blur:frames=200")),
        [0, 199, 200, 201, 201, 202]
    );
    assert_eq!(numbers(&program.timeline("--size 8x8 -e motion-blur --start 50 --frames 2")), [50, 51]);
}

#[test]
fn a_short_clip_is_traced_past_its_end_and_its_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let clip = folder.path().join(if cfg!(unix) { "<b>&\"x\u{1b}.y4m" } else { "&x.y4m" });
    write_clip(&clip);
    let trace =
        |format: &str| succeed(Program::default().command("-e motion-blur --format").arg(format).arg(&clip));
    let timeline: Value = serde_json::from_str(&trace("json")).unwrap();
    assert_eq!((&timeline["input"], numbers(&timeline)), (&json!(clip), vec![0, 1, 2, 3, 4, 5, 5, 6]));
    assert!(events(&frames(&timeline)[7]).iter().any(|event| event["name"] == "unpack"));
    let svg: String = trace("svg");
    assert!(svg.contains("&amp;") && !svg.contains("<b>") && !(svg + &trace("text")).contains('\u{1b}'));
}

#[test]
fn each_scope_of_the_rings_barriers_breaks() {
    if !layer_sees_hazards() {
        return skip("--break, which needs a newer validation layer");
    }
    let program = Program::default();
    let list: String = program.text("-e motion-blur --list");
    let names: Vec<&str> = list.lines().filter(|name| name.starts_with("ring.")).collect();
    assert_eq!(names.len(), 6);
    for name in names {
        // A new image has no earlier use to wait for.
        let expected: usize = if name == "ring.move-to" { 1 } else { 2 };
        let report: String = program.text(&format!("-e motion-blur --break {name}"));
        assert_eq!(report.matches("[SYNC-HAZARD-").count(), expected, "{report}");
    }
    assert!(program.breaks("-e motion-blur --frames 1 --break Table.Reuse --scope SOURCE"));
    assert!(!program.breaks("--break readback.host"));

    let folder = tempfile::tempdir().unwrap();
    write_clip(&folder.path().join("clip.y4m"));
    let piped = fs::File::open(folder.path().join("clip.y4m")).unwrap();
    assert!(
        succeed(program.command("- -e median --break ring.written").stdin(piped)).contains("[SYNC-HAZARD-")
    );
}

#[test]
fn mistakes_are_named() {
    let program = Program::default();
    assert_refused(&mut program.command("--break ring.resue"), 2, "did you mean \"ring.reuse\"?");
    assert_refused(&mut program.command("--break sum.carry"), 2, "--list");
    assert_refused(&mut program.command("--format png"), 2, "svg");
    assert_refused(&mut program.command("--list --break ring.reuse"), 2, "cannot be used with");
    assert_refused(&mut program.command("--scope source"), 2, "--break");
    assert_refused(&mut program.command("--frames 100000"), 2, "4096");
    assert_refused(&mut program.command("-e onion"), 2, "onion-skin");
    assert_refused(&mut program.command("missing.y4m"), 1, "missing.y4m");
    if cfg!(target_os = "linux") {
        assert_refused(&mut program.command("--window"), 1, "no display");
    }
}

#[test]
fn breaking_needs_a_layer_that_would_see_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut command: Command = Program::default().command("--break ring.reuse");
    assert_refused(command.env("VK_LAYER_PATH", folder.path()), 1, "no validation layer");

    let layer = json!({
        "name": "VK_LAYER_KHRONOS_validation", "type": "GLOBAL", "library_path": "libVkLayer_khronos_validation.so",
        "api_version": "1.3.239", "implementation_version": "1", "description": "the layer, calling itself old",
        "instance_extensions": [{ "name": "VK_EXT_validation_features", "spec_version": "2" }],
    });
    fs::write(
        folder.path().join("old.json"),
        json!({ "file_format_version": "1.2.0", "layer": layer }).to_string(),
    )
    .unwrap();
    if cfg!(target_os = "linux") {
        assert_refused(&mut command, 1, "newer validation layer");
    }
}
