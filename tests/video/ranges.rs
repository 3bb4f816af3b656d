//! `--start` and `--frames` give the frames of a whole run.

use crate::support::{Folder, assert_close, counted, counter, pattern};

const FRAME: usize = 32 * 16 * 3 / 2;

fn assert_ranges_match(folder: &Folder, arguments: &str, starts: &[usize], tolerance: f64) {
    folder.render(&format!("{arguments} -y -o whole.y4m"));
    let whole: Vec<u8> = folder.bytes("whole.y4m");
    for start in starts {
        folder.render(&format!("{arguments} --start {start} --frames 6 -y -o part.y4m"));
        let expected: &[u8] = &whole[start * FRAME..whole.len().min((start + 6) * FRAME)];
        assert_close(&folder.bytes("part.y4m"), expected, tolerance, &format!("{arguments} from {start}"));
    }
}

#[test]
fn seeking_is_exact_in_every_container() {
    let folder = Folder::new();
    for (input, codec) in [
        ("in.y4m", ""),
        ("in.mp4", "-g 12"),
        ("open.mp4", "-x264-params keyint=12:open-gop=1:b-adapt=0"),
        ("hevc.mkv", "-c:v libx265 -x265-params keyint=12:log-level=none"),
        ("late.mkv", "-g 12 -output_ts_offset 7.013"),
        ("woven.mkv", "-g 12 -flags +ildct -vf setfield=tff -field_order tt "),
        ("in.webm", "-g 12"),
        ("in.avi", "-c:v ffvhuff"),
        ("reordered.avi", "-bf 2"),
        ("in.ts", "-g 12"),
    ] {
        folder.ffmpeg(&format!(
            "-f lavfi -i testsrc2=s=32x16:r=30000/1001:d=3.3 -pix_fmt yuv420p {codec} {input}"
        ));
        assert_ranges_match(&folder, input, &[3, 47, 96], 0.0);
    }
}

#[test]
fn a_file_that_was_trimmed_without_encoding_starts_where_it_says() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -crf 5 -g 25 long.mp4", counter("25", 100)));
    folder.ffmpeg("-ss 0.4 -i long.mp4 -c copy in.mp4");
    assert_ranges_match(&folder, "in.mp4", &[17, 60], 0.0);
    assert_eq!(folder.numbers("whole.y4m"), counted(10..100));
}

#[test]
fn ring_effects_match_exactly() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -pix_fmt yuv420p -g 12 in.mp4", pattern("32x16", 100)));
    assert_ranges_match(&folder, "in.mp4 -e motion-blur:frames=20 -e channel-delay", &[2, 70], 0.0);
    assert_ranges_match(&folder, "in.mp4 --fps 10 --shutter 720 -e motion-blur:frames=3", &[1, 23, 37], 0.0);
    assert_ranges_match(&folder, "in.mp4 --fps 60", &[131, 237], 0.0);
    assert_ranges_match(&folder, "scene:quad --size 32x16 -e motion-blur:frames=5", &[50], 0.0);
}

#[test]
fn feedback_matches_within_a_code() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -g 12 in.mp4", counter("25", 200)));
    assert_ranges_match(&folder, "in.mp4 -e onion-skin:persistence=0.9", &[5, 151], 1.0);
    assert_ranges_match(
        &folder,
        "in.mp4 --fps 20 -e onion-skin:persistence=0.8 -e channel-delay",
        &[121],
        1.0,
    );
    assert_ranges_match(&folder, "in.mp4 -e onion-skin:operator=lighten,persistence=1", &[151], 0.0);
}

#[test]
fn a_range_seeks_and_does_not_decode_what_comes_before() {
    let folder = Folder::new();
    for (input, codec) in [("in.y4m", ""), ("in.mov", "-c:v ffv1 -level 3 -g 1")] {
        folder.ffmpeg(&format!("{} {codec} {input}", counter("25", 400)));
        let mut file: Vec<u8> = folder.read(input);
        let quarter: usize = file.len() / 4;
        file[quarter..quarter + 1000].fill(0x55);
        folder.write(input, file);
        folder.refuses(&format!("{input} -y -o out.y4m"), 1, "damaged");
        folder.render(&format!("{input} --start 390 -y -o out.y4m"));
        assert_eq!(folder.numbers("out.y4m"), counted(390..400));
    }
}

#[test]
fn a_start_past_the_end_is_an_error() {
    let folder = Folder::new();
    for input in ["in.y4m", "in.mp4"] {
        folder.ffmpeg(&format!("{} {input}", counter("25", 30)));
        for (start, output) in [(30, "out.y4m"), (1000, "out.mp4"), (30, "out/%d.png")] {
            folder.refuses(&format!("{input} --start {start} -o {output}"), 1, "past the end");
        }
    }
}
