//! Codecs, shapes and alpha.

use crate::support::{
    Folder, LOSSLESS, assert_close, assert_fails, counted, counter, flat, pattern, succeed,
};

#[test]
fn each_container_has_its_default_codec() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -pix_fmt yuv444p in.y4m", counter("25", 5)));
    for (output, codec) in
        [("out.mp4", "h264"), ("out.MKV", "h264"), ("out.mov", "h264"), ("out.WebM", "vp9")]
    {
        folder.render(&format!("in.y4m -o {output}"));
        assert_eq!(folder.stream(output, "codec_name,pix_fmt,r_frame_rate"), format!("{codec} yuv420p 25/1"));
        assert_eq!(folder.numbers(output), counted(0..5), "{output}");
    }
    let mp4: String = String::from_utf8_lossy(&folder.read("out.mp4")).into_owned();
    assert!(mp4.contains("crf=16.0"));
    assert!(mp4.find("moov") < mp4.find("mdat"), "a browser can start before the end arrives");
}

#[test]
fn a_scene_makes_a_tagged_video_that_browsers_play() {
    let folder = Folder::new();
    folder.render("scene:quad --size 64x36 -o out.mp4");
    assert_eq!(
        folder.stream("out.mp4", "pix_fmt,color_space,r_frame_rate,nb_frames"),
        "yuv420p smpte170m 60/1 120"
    );
}

#[test]
fn encoder_arguments_replace_the_default_ones() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -pix_fmt rgb24 %d.png", flat("32x16", "d06020")));
    for (arguments, expected) in [
        ("-c:v libx264 -preset ultrafast", "h264 32 yuv420p"),
        ("-crf 10 -pix_fmt yuv444p10le", "h264 32 yuv444p10le"),
        ("-c:v png", "png 32 rgb24"),
        ("-c:v prores_ks -profile:v hq", "prores 32 yuv422p10le"),
        ("-vf scale=16:8 -metadata \"title=two words\"", "h264 16 yuv420p"),
    ] {
        folder.render(&format!("%d.png --matrix bt709 --encoder-args '{arguments}' -y -o out.mov"));
        assert_eq!(folder.stream("out.mov", "codec_name,width,pix_fmt"), expected);
        assert_close(&folder.colour("out.mov"), &[0xd0, 0x60, 0x20], 3.0, arguments);
    }
    assert_eq!(folder.probe("out.mov", "v", "format_tags=title"), "two words");
}

#[test]
fn an_odd_size_is_padded_only_where_the_codec_needs_it() {
    let folder = Folder::new();
    let edges: &str =
        "testsrc=s=33x17:d=0.08,format=yuv420p,geq=50+150*(eq(X\\,32)+eq(Y\\,16)-eq(X*Y\\,512)):128:128";
    folder.ffmpeg(&format!("-f lavfi -i '{edges}' in.y4m"));
    assert!(folder.render("in.y4m -o out.mp4").contains("33x17 is padded to 34x18"));
    assert_eq!(folder.stream("out.mp4", "width,height"), "34 18");
    let expected: Vec<u8> =
        (0..34 * 18).map(|at| if at % 34 >= 32 || at / 34 >= 16 { 200 } else { 50 }).collect();
    assert_close(&folder.bytes("out.mp4")[..34 * 18], &expected, 6.0, "the last row and column survive");

    assert!(!folder.render("in.y4m -o out.webm").contains("padded"));
    assert_eq!(folder.stream("out.webm", "width,height"), "33 17");
}

#[test]
fn phone_video_is_turned_upright_once() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i 'nullsrc=s=32x16:d=2,geq=30+4*X+N/2:128:128' -qp 0 -g 5 in.mp4");
    // FFmpeg's options for this differ by version, so set the track's matrix to a quarter turn directly.
    let mut file: Vec<u8> = folder.read("in.mp4");
    let matrix: usize = file.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    file[matrix..matrix + 20]
        .copy_from_slice([0i32, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes).as_flattened());
    folder.write("in.mp4", file);

    for start in [0, 30] {
        folder.render(&format!("in.mp4 --start {start} --encoder-args '-qp 0' -y -o out.mp4"));
        assert_eq!(folder.stream("out.mp4", "width,height"), "16 32");
        assert_close(&folder.bytes("out.mp4"), &folder.bytes("in.mp4")[start * 768..], 1.0, "upright");
    }
}

#[test]
fn pixels_keep_their_shape() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -vf setsar=160/117:max=1000 -pix_fmt yuv420p in.mp4", pattern("32x16", 2)));
    for (input, output) in [("in.mp4", "a.mp4"), ("in.mp4", "b.y4m"), ("b.y4m", "c.png"), ("c.png", "d.mov")]
    {
        folder.render(&format!("{input} -o {output}"));
        assert_eq!(folder.stream(output, "sample_aspect_ratio"), "160:117", "{output}");
    }
}

#[test]
fn a_size_that_changes_part_way_is_scaled_to_the_first() {
    let folder = Folder::new();
    let parts = ["32:16", "64:32"].map(|size| {
        folder.ffmpeg(&format!(
            "{} -vf scale={size} -c:v libx264 -crf 5 -mpegts_flags initial_discontinuity -f mpegts -",
            counter("25", 20)
        ))
    });
    folder.write("in.ts", parts.concat());
    folder.render("in.ts -o out.y4m");
    assert_eq!(folder.stream("out.y4m", "width,height"), "32 16");
    assert_eq!(folder.numbers("out.y4m"), counted((0..20).chain(0..20)));
}

#[test]
fn cover_art_and_subtitles_are_not_the_video() {
    let folder = Folder::new();
    folder.write("words.srt", "1\n00:00:00,000 --> 00:00:00,100\nHello\n");
    folder.ffmpeg(&format!("{} -frames:v 1 cover.png", flat("64x64", "ff0000")));
    let cover: &str = "-c:v:0 png -disposition:v:0 attached_pic";
    folder.ffmpeg(&format!(
        "-i words.srt -i cover.png {} -map 0 -map 1 -map 2 -c:s mov_text -c:v:1 libx264 {cover} in.mp4",
        counter("25", 5)
    ));
    folder.render("in.mp4 -o out.mkv");
    assert_eq!(folder.numbers("out.mkv"), counted(0..5));

    folder.ffmpeg(&format!("-f lavfi -i sine=d=0.2 -i cover.png -map 0 -map 1 {cover} song.m4a"));
    folder.refuses("song.m4a -o song.mp4", 1, "no video");
}

#[test]
fn interlaced_video_loses_its_combs_and_keeps_its_rate() {
    let folder = Folder::new();
    for (input, codec, order) in [
        ("in.vob", "-c:v mpeg2video -q:v 1 -flags +ildct", "tff"),
        ("top.y4m", "", "tff"),
        ("bottom.y4m", "", "bff"),
    ] {
        // Each field is brighter than the one before.
        let later: u32 = u32::from(order == "tff");
        let fields = format!("nullsrc=s=32x32:r=25:d=0.2,geq=30+40*N+20*eq(mod(Y\\,2)\\,{later}):128:128");

        folder.ffmpeg(&format!("-f lavfi -i '{fields}' -vf setfield={order} {codec}  {input}"));
        assert!(folder.render(&format!("{input} -y -o out.y4m")).contains("deinterlacing"), "{input}");
        assert_eq!(folder.stream("out.y4m", "field_order,r_frame_rate"), "progressive 25/1");
        let frames: Vec<u8> = folder.bytes("out.y4m");
        assert_eq!(frames.len(), 5 * 1536);
        assert_close(&frames[2 * 1536..][..1024], &[110; 1024], 2.0, input);
    }
}

#[test]
fn alpha_is_kept_where_the_output_holds_it() {
    let folder = Folder::new();
    for (input, codec) in [
        ("in.png", "-frames:v 1"),
        ("in.webm", "-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p"),
        ("in.mov", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"),
    ] {
        folder.ffmpeg(&format!("{} {codec} {input}", flat("32x16", "d0602080")));
        for (output, decoder) in [("out.png", ""), ("out.webm", "-c:v libvpx-vp9"), ("out.mov", "")] {
            folder.render(&format!("{input} -e motion-blur:frames=2 -y -o {output}"));
            let pixels: Vec<u8> =
                folder.ffmpeg(&format!("{decoder} -i {output} -pix_fmt rgba -f rawvideo -"));
            assert_close(&pixels[..4], &[0xd0, 0x60, 0x20, 0x80], 4.0, &format!("{input} to {output}"));
        }
        assert_eq!(folder.stream("out.mov", "codec_name,profile"), "prores 4444");
    }
}

#[test]
fn alpha_goes_on_black_elsewhere() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -frames:v 1 in.png", flat("32x16", "d0602080")));
    for output in ["out.mp4", "out.y4m", "out.gif", "out.mov --encoder-args '-c:v libx264'"] {
        folder.render(&format!("in.png --light encoded -o {output}"));
        assert_close(&folder.colour(&output[..7]), &[0x68, 0x30, 0x10], 3.0, output);
    }
}

#[test]
fn a_gif_has_a_fitted_palette_and_plays_in_time() {
    let folder = Folder::new();
    folder
        .ffmpeg("-f lavfi -i 'nullsrc=s=16x8:r=60:d=1,format=gbrp,geq=r=100+X:g=50+Y:b=77' -c:v ffv1 in.nut");
    assert!(folder.render("in.nut -o out.gif").contains("at most 50"));
    let times: Vec<f64> = folder.times("out.gif");
    assert_close(&times, &(0..50).map(|frame| f64::from(frame) / 50.0).collect::<Vec<_>>(), 0.001, "times");
    let first_frame = |file: &str| folder.decode(file, "trim=end_frame=1,format=rgb24");
    assert_close(&first_frame("out.gif"), &first_frame("in.nut"), 1.0, "128 colours fit a palette");
    assert_eq!(folder.list("."), ["in.nut", "out.gif"]);
}

#[test]
fn animated_pictures_are_video() {
    let folder = Folder::new();
    for (input, format) in [("in.gif", "gif"), ("in.png", "apng")] {
        folder.ffmpeg(&format!("{} -f {format} {input}", pattern("32x16", 4)));
        folder.render(&format!("{input} {LOSSLESS} -y -o out.mkv"));
        assert_eq!(folder.decode("out.mkv", "format=rgb24"), folder.decode(input, "format=rgb24"));
        assert_eq!(folder.stream("out.mkv", "r_frame_rate"), "25/1");
    }
}

#[test]
fn without_ffmpeg_only_its_formats_are_refused() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.mp4", counter("25", 2)));
    let without = |arguments: &str| {
        let mut command = folder.afterimage(arguments);
        command.env("PATH", folder.path("nowhere"));
        command
    };
    for arguments in ["scene:quad --size 16x16 --frames 2 -o a.y4m", "a.y4m -o b/%d.png", "b -o c.png"] {
        succeed(&mut without(arguments));
    }
    for arguments in ["in.mp4 -o d.y4m", "a.y4m -o d.mp4"] {
        assert_fails(&without(arguments).output().unwrap(), 1, "install ffmpeg");
    }
    assert_eq!(folder.list("."), ["a.y4m", "b", "c.png", "in.mp4"]);
}
