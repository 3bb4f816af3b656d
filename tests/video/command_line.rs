//! Options, exit codes and messages.

use std::process::Output;

use crate::support::{AFTERIMAGE, Folder, assert_close, assert_fails, succeed};

const TINY: &str = "--size 32x18";

fn run(arguments: &str) -> Output {
    Folder::new().command(AFTERIMAGE, arguments).output().unwrap()
}

fn printed(arguments: &str) -> String {
    String::from_utf8(succeed(&mut Folder::new().command(AFTERIMAGE, arguments)).stdout).unwrap()
}

/// One-pixel gray frames at full range.
fn gray(rate: &str, levels: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("YUV4MPEG2 W1 H1 F{rate} Cmono XCOLORRANGE=FULL\n").into_bytes();
    header
        .into_iter()
        .chain(levels.into_iter().flat_map(|level| [&b"FRAME\n"[..], &[level]].concat()))
        .collect()
}

#[test]
fn what_the_command_line_alone_shows_to_be_wrong_is_exit_2() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("-e onion", r#"no effect "onion"; did you mean "onion-skin"?"#),
        ("-e motion-blur:frames=1025", "1 to 1024"),
        (&"-e median ".repeat(17), "17 needed, but the limit is 16"),
        ("--size 16385x2", "16385 needed, but the limit is 16384"),
        ("--size 0x2", "above zero"),
        ("scene:arenas", r#"did you mean "arena"?"#),
        ("--msaa 3", "1, 2, 4"),
        ("--fps 0", "not a frame rate"),
        ("--frames 0", "--frames"),
        ("--shutter=-1", "not negative"),
        ("--input-fps 100000 --fps 1", "limit is 1024"),
        ("--light gamma", "linear, encoded"),
        ("--stage vertex", "fragment, compute, auto"),
        ("--encoder-args \"-c 'x\"", "quote"),
        ("missing.mp4 -e velocity-blur", "use motion-blur"),
        ("missing.mp4 --size 64x64", "for scenes"),
        ("-e echo:operator=behind", "alpha"),
    ] {
        folder.refuses(&format!("{arguments} -o out.y4m"), 2, cause);
    }
    assert_fails(&run("effects blur"), 2, "no effect");
}

#[test]
fn any_other_failure_is_exit_1() {
    let folder = Folder::new();
    folder.refuses("missing.y4m -o out.y4m", 1, "missing.y4m");
    folder.refuses("-e time-displace:map=missing.png -o out.y4m", 1, "missing.png");
    folder.refuses("--device no-such-gpu -o out.y4m", 1, "there are:");
    folder.refuses(
        "--size 8192x8192 -e motion-blur:frames=1024 -o out.y4m",
        1,
        "1024 needed, but the limit is",
    );
    let no_driver =
        folder.command(AFTERIMAGE, "render -o out.y4m").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    assert_fails(&no_driver, 1, "no Vulkan driver");
}

#[test]
fn names_and_keywords_ignore_case_and_underscores() {
    let folder = Folder::new();
    folder.render(&format!("scene:arena {TINY} --frames 6 -e motion-blur:weights=gaussian --light encoded --stage compute -o a.y4m"));
    folder.render("Scene:ARENA --size 32X18 --frames 6 -e Motion_Blur:WEIGHTS=Gaussian --light Encoded --stage COMPUTE -o b.Y4M");
    assert_eq!(folder.read("a.y4m"), folder.read("b.Y4M"));
}

#[test]
fn a_scene_renders_120_frames_and_the_stages_agree() {
    let folder = Folder::new();
    for stage in ["fragment", "compute"] {
        folder.render(&format!(
            "{TINY} -e motion-blur:frames=9 -e channel-delay -e onion-skin --stage {stage} -o {stage}.y4m"
        ));
    }
    let [fragment, compute] =
        ["fragment.y4m", "compute.y4m"].map(|file| folder.decode(file, "format=yuv444p"));
    assert_eq!(fragment.len(), 120 * 32 * 18 * 3);
    assert_close(&fragment, &compute, 1.0, "the stages");
}

#[test]
fn a_split_shows_the_input_a_line_and_the_result() {
    let folder = Folder::new();
    for (name, options) in
        [("input", ""), ("result", "-e motion-extract"), ("split", "-e motion-extract --split")]
    {
        folder.render(&format!("scene:flyby {TINY} --frames 3 {options} -o {name}.png"));
    }
    let [input, result, split] =
        ["input.png", "result.png", "split.png"].map(|file| folder.decode(file, "format=rgb24"));
    for (index, &value) in split.iter().enumerate() {
        let expected = match index / 3 % 32 {
            ..15 => input[index],
            15 | 16 => 0,
            _ => result[index],
        };
        assert_eq!(value, expected, "at byte {index}");
    }
}

#[test]
fn a_ramp_blends_to_the_middle_of_each_exposure() {
    let folder = Folder::new();
    for (rate, options, expected) in [
        ("240:1", "--fps 60", &[12, 44, 76, 108, 134][..]),
        ("240:1", "--fps 60 --shutter 180 --start 1 --frames 2", &[44, 76]),
        ("240:1", "--fps 60 --shutter-weights ascending --frames 1", &[17]),
        ("144:1", "--fps 60 --frames 3", &[6, 25, 44]),
        ("60000:1001", "--fps 24 --frames 3", &[6, 26, 46]),
        ("24:1", "--fps 48 --frames 5", &[0, 0, 8, 8, 16]),
    ] {
        folder.write("in.y4m", gray(rate, (0..18).map(|frame| 8 * frame)));
        folder.render(&format!("in.y4m {options} --light encoded -y -o out.y4m"));
        assert_eq!(folder.bytes("out.y4m"), expected, "{rate} {options}");
    }
}

#[test]
fn a_range_of_a_blended_and_velocity_blurred_scene_equals_the_whole_run() {
    let folder = Folder::new();
    for shutter in [90, 360, 900] {
        let job = format!(
            "scene:flyby {TINY} --input-fps 240 --fps 30 --shutter {shutter} -e velocity-blur -e echo:count=1 -y"
        );
        folder.render(&format!("{job} --frames 9 -o whole.y4m"));
        folder.render(&format!("{job} --start 6 --frames 3 -o part.y4m"));
        let (whole, part) = (folder.bytes("whole.y4m"), folder.bytes("part.y4m"));
        assert!(whole.len() == 3 * part.len() && whole.ends_with(&part), "at {shutter} degrees");
    }
}

#[test]
fn stats_name_each_pass_on_standard_error() {
    let stats = Folder::new().render(&format!("{TINY} --frames 5 -e echo --stats -o out.y4m"));
    for part in ["5 frames", "frames per second", "echo", "µs on the GPU", "MiB"] {
        assert!(stats.contains(part), "{stats}");
    }
}

#[test]
fn the_listings_say_what_there_is() {
    let all = printed("effects");
    assert!(afterimage::effects::all().iter().all(|effect| all.contains(&format!("{}: ", effect.name()))));
    let one = printed("effects Channel_Delay");
    assert!(
        ["green=2", "0 to 1023", "preset=classic"].iter().all(|part| one.contains(part))
            && !one.contains("onion")
    );
    assert!(printed("devices").contains("frames at 1080p"));
    assert!(printed("--help").contains("Examples:") && printed("render --help").contains("Examples:"));
    assert!(printed("completions bash").contains("--shutter-weights"));
}
