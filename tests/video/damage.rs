//! Input that is broken, or too large, is refused.

use crate::support::{Folder, counted, counter, pattern};

const FILES: [(&str, &str); 10] = [
    ("in.y4m", ""),
    ("index-last.mp4", ""),
    ("index-first.mp4", "-movflags +faststart"),
    ("in.mkv", ""),
    ("in.webm", "-deadline realtime"),
    ("in.avi", "-c:v mjpeg"),
    ("in.flv", "-c:v libx264"),
    ("in.wmv", ""),
    ("in.gif", ""),
    ("in.ivf", "-deadline realtime"),
];

fn noisy(frames: u32) -> String {
    format!("{},format=yuv420p,noise=alls=40:allf=t", pattern("64x48", frames))
}

#[test]
fn a_truncated_file_is_an_error() {
    let folder = Folder::new();
    for (input, codec) in FILES {
        folder.ffmpeg(&format!("{} {codec} {input}", noisy(50)));
        let whole: Vec<u8> = folder.read(input);
        folder.render(&format!("{input} -y -o whole.y4m"));
        for percent in [61, 90] {
            folder.write(input, &whole[..whole.len() * percent / 100]);
            folder.refuses(&format!("{input} -o out.mp4"), 1, "truncated");
        }
    }
}

#[test]
fn a_cut_between_frames_is_an_error_if_the_file_states_its_length() {
    let folder = Folder::new();
    for (input, codec) in &FILES[2..] {
        folder.ffmpeg(&format!("{} {codec} {input}", noisy(50)));
        let frame_40: usize =
            folder.probe(input, "v", "packet=pos").split(' ').nth(40).unwrap().parse().unwrap();
        folder.write(input, &folder.read(input)[..frame_40]);
        folder.refuses(&format!("{input} -o out.y4m"), 1, "truncated");
    }
}

#[test]
fn damage_in_the_middle_is_an_error() {
    let folder = Folder::new();
    for input in ["in.mp4", "in.mkv", "in.ts"] {
        folder.ffmpeg(&format!("{} -c:v libx264 {input}", noisy(50)));
        let mut file: Vec<u8> = folder.read(input);
        let middle: usize = file.len() / 2;
        file[middle..middle + 3000].fill(0);
        folder.write(input, file);
        folder.refuses(&format!("{input} -o out.y4m"), 1, "damaged");
    }
}

#[test]
fn a_capture_that_starts_between_key_frames_is_not_damaged() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -c:v libx264 -crf 5 -bf 0 -g 20 -sc_threshold 0 in.ts", counter("25", 60)));
    let frame_5: usize = folder.probe("in.ts", "v", "packet=pos").split(' ').nth(5).unwrap().parse().unwrap();
    folder.write("in.ts", &folder.read("in.ts")[frame_5..]);
    folder.render("in.ts -o out.y4m");
    assert_eq!(folder.numbers("out.y4m"), counted(20..60));
}

#[test]
fn what_is_no_video_is_named_as_such() {
    let folder = Folder::new();
    for (input, content, cause) in [
        ("empty.mp4", "", "not a video"),
        ("page.mkv", "<html>Not found</html>", "not a video"),
        ("empty.y4m", "", "empty"),
        ("page.y4m", "<html>Not found</html>", "YUV4MPEG2"),
        ("bare.y4m", "YUV4MPEG2 W2 H2 F1:1\n", "frame"),
        ("page.png", "<html>Not found</html>", "PNG"),
    ] {
        folder.write(input, content);
        folder.refuses(&format!("{input} -o out.y4m"), 1, cause);
    }
    folder.refuses("missing.mp4 -o out.y4m", 1, "missing.mp4");
}

#[test]
fn a_side_over_the_limit_is_refused() {
    let folder = Folder::new();
    folder.write("huge.y4m", "YUV4MPEG2 W4000000000 H4000000000 F1:1 C444p16\nFRAME\n");
    folder.refuses("huge.y4m -o out.y4m", 1, "16384");
    for (input, codec) in [("wide.y4m", ""), ("wide.png", ""), ("wide.mkv", "-c:v ffv1")] {
        folder.ffmpeg(&format!("-f lavfi -i color=s=16386x2 -frames:v 1 {codec} {input}"));
        folder.refuses(&format!("{input} -o out.y4m"), 1, "16386x2, and the limit is 16384");
    }
}

#[test]
fn a_failed_run_leaves_the_old_output_whole() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 30)));
    folder.write("in.y4m", &folder.read("in.y4m")[..20_000]);
    for (output, old) in
        [("a.y4m", "a.y4m"), ("a.mp4", "a.mp4"), ("a.gif", "a.gif"), ("a.png", "a.png"), ("%d.png", "1.png")]
    {
        folder.write(old, "old");
        folder.refuses(&format!("in.y4m -y -o {output}"), 1, "truncated");
        assert_eq!(folder.read(old), b"old");
    }
    folder.refuses("in.y4m -o new/folder/%d.png", 1, "truncated");
}
