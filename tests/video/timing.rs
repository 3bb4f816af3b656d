//! Frame rates, constant and not.

use crate::support::{Folder, counted, counter};

/// Makes `in.mkv` and `in.mp4` with frame N shown at `time` seconds, and a rate that says little.
fn uneven(folder: &Folder, frames: u32, time: &str) {
    for input in ["in.mkv", "in.mp4"] {
        let times = format!(
            "-vf \"settb=1/1000,setpts='round(1000*({time}))'\" -fps_mode passthrough -enc_time_base 1/1000"
        );
        folder.ffmpeg(&format!("{} {times} -crf 5 -bf 0 -g 10 {input}", counter("1000", frames)));
    }
}

#[test]
fn a_constant_rate_keeps_its_fraction_and_every_frame() {
    let folder = Folder::new();
    for (input, codec, rate) in [
        ("in.mp4", "-crf 5", "30000/1001"),
        ("in.mkv", "-crf 5", "24000/1001"),
        ("in.mkv", "-crf 5", "60000/1001"),
        ("in.mkv", "-crf 5", "240/1"),
        ("in.mkv", "-crf 5", "360/1"),
        ("in.webm", "-lossless 1", "25/2"),
        ("in.avi", "-q:v 1 -bf 2", "30000/1001"),
        ("in.ts", "-crf 5", "50/1"),
        ("in.mpg", "-c:v mpeg2video -q:v 1 -bf 2", "25/1"),
        ("in.flv", "-c:v libx264 -crf 5", "30/1"),
        ("in.h264", "-crf 5", "25/1"),
    ] {
        folder.ffmpeg(&format!("{} {codec} {input}", counter(rate, 131)));
        folder.render(&format!("{input} -y -o out.mp4"));
        assert_eq!(folder.stream("out.mp4", "r_frame_rate"), rate, "{input}");
        assert_eq!(folder.numbers("out.mp4"), counted(0..131), "{input} at {rate}");
    }
}

#[test]
fn one_frame_is_a_video() {
    let folder = Folder::new();
    for input in ["in.mp4", "in.mkv", "in.jpg"] {
        folder.ffmpeg(&format!("{} {input}", counter("25", 1)));
        folder.render(&format!("{input} -y -o out.y4m"));
        assert_eq!(folder.bytes("out.y4m").len(), 768, "{input}");
    }
}

#[test]
fn a_pause_is_filled_and_a_claim_of_1000_fps_is_not_believed() {
    let folder = Folder::new();
    // Frames 20 to 29 are missing from a clock that wobbles by a millisecond.
    uneven(&folder, 40, "(N+10*gte(N,20))/25+eq(mod(N,7),3)/1000");
    for input in ["in.mkv", "in.mp4"] {
        folder.render(&format!("{input} -y -o out.y4m"));
        assert_eq!(folder.stream("out.y4m", "r_frame_rate"), "25/1");
        assert_eq!(folder.numbers("out.y4m"), counted((0..20).chain([19; 10]).chain(20..40)), "{input}");
    }
}

#[test]
fn a_slow_start_does_not_set_the_rate() {
    let folder = Folder::new();
    uneven(&folder, 400, "if(lt(N,130),N/25,5.2+(N-130)/50)");
    for input in ["in.mkv", "in.mp4"] {
        folder.render(&format!("{input} -y -o out.y4m"));
        assert_eq!(folder.stream("out.y4m", "r_frame_rate"), "50/1");
        assert_eq!(
            folder.numbers("out.y4m"),
            counted((0..130).flat_map(|n| [n, n]).chain(130..400)),
            "{input}"
        );
    }
}

#[test]
fn ranges_of_uneven_video_lie_on_the_same_grid() {
    let folder = Folder::new();
    uneven(&folder, 100, "N/30+0.013*mod(N,2)*lt(N,20)+1.51*gte(N,45)");
    for input in ["in.mkv", "in.mp4"] {
        folder.render(&format!("{input} -y -o whole.y4m"));
        let whole: Vec<u32> = folder.numbers("whole.y4m");
        for start in [17, 70, 88, 120] {
            folder.render(&format!("{input} --start {start} --frames 12 -y -o part.y4m"));
            assert_eq!(folder.numbers("part.y4m"), whole[start..start + 12], "{input} from {start}");
        }
    }
}
