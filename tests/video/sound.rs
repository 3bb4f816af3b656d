//! Sound stays whole and in step.

use crate::support::{Folder, assert_close, counter};

/// Three seconds that are silent but for a beep at 1.6 s.
const BEEP: &str = "-f lavfi -i 'aevalsrc=sin(6000*t)*between(t\\,1.6\\,1.7):s=48000:d=3'";

/// The sound from the file's start, at 48 kHz.
fn samples(folder: &Folder, file: &str) -> Vec<i16> {
    // The video is mapped too, or MPEG-TS would count from the sound's own start.
    let sound: &str = "-map 0:a:0 -af aresample=48000:async=1:first_pts=0 -ac 1 -f s16le -";
    let bytes: Vec<u8> = folder.ffmpeg(&format!("-i {file} {sound} -map 0:v -f null -"));
    bytes.as_chunks().0.iter().map(|&sample| i16::from_le_bytes(sample)).collect()
}

/// How long after the frame with this number the beep comes.
fn beep_after(folder: &Folder, file: &str, number: u32) -> f64 {
    let beep: usize =
        samples(folder, file).iter().position(|sample| sample.unsigned_abs() > 8000).expect("a beep");
    let frame: usize = folder.numbers(file).iter().position(|&shown| shown == number).expect("that frame");
    beep as f64 / 48000.0 - folder.times(file)[frame]
}

#[test]
fn every_track_is_copied_or_encoded_again() {
    let folder = Folder::new();
    let tracks: &str = "-map 0 -map 1 -map 1 -map 1 -c:a:0 aac -c:a:1 pcm_s16le -c:a:2 ac3 -ac:a:2 6";
    folder.ffmpeg(&format!("{} {BEEP} {tracks} -metadata:s:a:1 language=fra in.mkv", counter("25", 75)));
    for (output, codecs) in [
        ("out.mkv", "aac 1 pcm_s16le 1 ac3 6"),
        ("out.mov", "aac 1 pcm_s16le 1 ac3 6"),
        ("out.mp4", "aac 1 aac 1 ac3 6"),
        ("out.webm", "opus 1 opus 1 opus 6"),
    ] {
        folder.render(&format!("in.mkv -o {output}"));
        assert_eq!(folder.probe(output, "a", "stream=codec_name,channels"), codecs);
        assert_eq!(folder.probe(output, "a:1", "stream_tags=language"), "fra");
    }
    let packets = |file: &str| folder.ffmpeg(&format!("-i {file} -map 0:a:0 -c copy -f adts -"));
    assert!(packets("out.mp4") == packets("in.mkv"), "copied bit for bit");
}

#[test]
fn sound_and_picture_keep_their_offset() {
    let folder = Folder::new();
    // 0.31 s is no whole number of frames.
    for (input, video_delay, sound_delay, codec) in [
        ("in.mp4", 0.0, 0.0, "aac"),
        ("in.mkv", 0.31, 0.0, "aac"),
        ("in.mov", 0.31, 0.0, "pcm_s16le"),
        ("in.mkv", 0.0, 0.31, "flac"),
        ("in.ts", 0.0, 0.31, "ac3"),
        ("in.ts", 0.31, 0.0, "aac"),
    ] {
        let video = format!(
            "-vf settb=1/1000,setpts=PTS+{video_delay}/TB -fps_mode passthrough -enc_time_base:v 1/1000"
        );
        folder.ffmpeg(&format!(
            "{} -itsoffset {sound_delay} {BEEP} {video} -c:v libx264 -crf 5 -g 10 -c:a {codec} {input}",
            counter("25", 50)
        ));
        let expected: f64 = beep_after(&folder, input, 30);
        for (output, range, frames) in [
            ("out.mp4", "", 50),
            ("out.mkv", "--frames 49", 49),
            ("out.mp4", "--start 21", 29),
            ("out.mkv", "--start 21", 29),
        ] {
            let case = format!("{input} ({video_delay}, {sound_delay}) {range} to {output}");
            folder.render(&format!("{input} {range} -y -o {output}"));
            assert_eq!(folder.numbers(output).len(), frames, "{case}");
            assert_close(&[beep_after(&folder, output, 30)], &[expected], 0.003, &case);
        }
    }
}

#[test]
fn a_range_cuts_the_sound_to_match() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} {BEEP} -crf 5 in.mp4", counter("25", 75)));
    for output in ["out.mp4", "out.mkv", "out.webm"] {
        folder.render(&format!("in.mp4 --start 25 --frames 25 -o {output}"));
        assert_close(&[beep_after(&folder, output, 25)], &[0.6], 0.01, output);
        // Copied sound is cut at a packet, which is 21 ms here.
        assert_close(&[samples(&folder, output).len() as f64 / 48000.0], &[1.0], 0.03, output);
        // An audio encoder starts a few milliseconds early.
        assert_close(&folder.times(output)[..1], &[0.0], 0.02, output);
    }
}

#[test]
fn a_new_rate_keeps_the_length() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} {BEEP} in.mp4", counter("120", 360)));
    folder.render("in.mp4 --fps 30 -o out.mp4");
    assert_eq!(folder.stream("out.mp4", "r_frame_rate,duration"), "30/1 3.000000");
    assert!(samples(&folder, "out.mp4") == samples(&folder, "in.mp4"));
}
