//! Matrices, ranges, depths and tags.

use crate::support::{Folder, LOSSLESS, assert_close, flat, pattern};

const ORANGE: [u8; 3] = [0xd0, 0x60, 0x20];
const TAGS: &str = "color_range,color_space,color_transfer,color_primaries";

/// [`ORANGE`] in 8-bit limited-range YUV, from the standards' shares of red and blue.
fn orange_yuv(red: f64, blue: f64) -> [u8; 3] {
    let [r, g, b] = ORANGE.map(|code| f64::from(code) / 255.0);
    let y: f64 = red * r + (1.0 - red - blue) * g + blue * b;
    [16.0 + 219.0 * y, 128.0 + 112.0 * (b - y) / (1.0 - blue), 128.0 + 112.0 * (r - y) / (1.0 - red)]
        .map(|value| value.round() as u8)
}

fn first_yuv(folder: &Folder, file: &str) -> [u8; 3] {
    let samples: Vec<u8> = folder.decode(file, "crop=2:2:0:0");
    [samples[0], samples[4], samples[5]]
}

#[test]
fn tags_are_used_and_carried() {
    let folder = Folder::new();
    for (matrix, range, transfer, primaries, output) in [
        ("bt709", "tv", "bt709", "bt709", "out.mp4"),
        ("bt470bg", "pc", "smpte170m", "bt470bg", "out.mov"),
        ("smpte170m", "tv", "smpte170m", "smpte170m", "out.webm"),
        ("bt2020nc", "pc", "bt2020-10", "bt2020", "out.mkv"),
    ] {
        let scale = format!(
            "scale=out_color_matrix={}:out_range={range}",
            matrix.trim_end_matches("nc").replace("bt470bg", "bt601")
        );
        let tags = format!(
            "setparams=colorspace={matrix}:range={range}:color_trc={transfer}:color_primaries={primaries}"
        );
        folder.ffmpeg(&format!("{} -vf {scale},format=yuv420p,{tags} -qp 0 in.mp4", flat("32x16", "d06020")));
        folder.render("in.mp4 -y -o out.png");
        assert_close(&folder.colour("out.png"), &ORANGE, 2.0, matrix);
        folder.render(&format!("in.mp4 -o {output}"));
        assert_eq!(folder.stream(output, TAGS), format!("{range} {matrix} {transfer} {primaries}"));
        assert_close(&folder.colour(output), &ORANGE, 3.0, output);
    }
}

#[test]
fn a_rare_matrix_is_used_too() {
    let folder = Folder::new();
    let filters: &str = "scale=out_color_matrix=smpte240m,format=yuv420p,setparams=colorspace=smpte240m";
    folder.ffmpeg(&format!("{} -vf {filters} -qp 0 in.mp4", flat("32x16", "d06020")));
    folder.render("in.mp4 -o out.mp4");
    assert_close(&folder.colour("out.mp4"), &ORANGE, 3.0, "SMPTE 240M");
}

#[test]
fn without_tags_the_size_decides_the_matrix() {
    let folder = Folder::new();
    let (bt601, bt709) = (orange_yuv(0.299, 0.114), orange_yuv(0.2126, 0.0722));
    for (size, option, yuv) in [
        ("1024x2", "", bt601),
        ("1026x2", "", bt709),
        ("2x576", "", bt601),
        ("2x578", "", bt709),
        ("4x4", "--matrix BT709", bt709),
    ] {
        folder.ffmpeg(&format!("{} -pix_fmt rgb24 -frames:v 1 in.png", flat(size, "d06020")));
        for output in ["out.y4m", "out.mp4"] {
            folder.render(&format!("in.png {option} -y -o {output}"));
            assert_close(&first_yuv(&folder, output), &yuv, 1.0, size);
        }
        folder.render(&format!("out.y4m {option} -y -o back.png"));
        assert_close(&folder.colour("back.png"), &ORANGE, 2.0, size);
    }
}

#[test]
fn y4m_output_takes_the_matrix_that_its_readers_assume() {
    let folder = Folder::new();
    let filters: &str = "scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709";
    folder.ffmpeg(&format!("{} -vf {filters} -qp 0 in.mp4", flat("32x16", "d06020")));
    folder.render("in.mp4 -o out.y4m");
    assert_close(&first_yuv(&folder, "out.y4m"), &orange_yuv(0.299, 0.114), 1.0, "small and BT.709");
}

#[test]
fn the_range_comes_from_the_header_or_the_option() {
    let folder = Folder::new();
    for (header, option, expected) in [
        ("", "", 0),
        (" XCOLORRANGE=FULL", "", 16),
        ("", "--range full", 16),
        (" XCOLORRANGE=FULL", "--range Limited", 0),
    ] {
        folder.write(
            "in.y4m",
            [format!("YUV4MPEG2 W1 H1 F1:1 C444{header}\nFRAME\n").as_bytes(), &[16, 128, 128]].concat(),
        );
        folder.render(&format!("in.y4m {option} -y -o out.png"));
        assert_eq!(folder.colour("out.png"), [expected; 3], "{header} {option}");
    }
}

#[test]
fn full_range_jpeg_video_keeps_its_levels() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -c:v mjpeg -q:v 1 -pix_fmt yuvj422p in.avi", flat("32x16", "d06020")));
    folder.render("in.avi -o out.y4m");
    assert_close(&folder.bytes("out.y4m"), &folder.bytes("in.avi"), 1.0, "Y4M");
    folder.render("in.avi -o out.mp4");
    assert_close(&folder.colour("out.mp4"), &ORANGE, 3.0, "MP4");
}

#[test]
fn every_layout_keeps_its_depth_through_an_effect() {
    let folder = Folder::new();
    // Steps finer than 8 bits, and hard edges in chroma, all inside the RGB cube.
    let picture = |bits: u32| {
        let middle: u32 = 1 << (bits - 1);
        format!("geq={middle}+X+Y:{middle}*(1+mod(X\\,2)/8):{middle}*(1-mod(Y\\,2)/8)")
    };
    for (format, bits) in [
        ("yuv420p", 8),
        ("yuv411p", 8),
        ("yuv422p", 8),
        ("yuv444p", 8),
        ("gray", 8),
        ("yuv420p10le", 10),
        ("yuv422p10le", 10),
        ("gray10le", 10),
        ("yuv444p12le", 12),
    ] {
        for size in ["16x8", "15x9"] {
            let case = format!("{format} {size}");
            let source = format!("testsrc=s={size}:r=25:d=0.12,format={format},{}", picture(bits));
            folder.ffmpeg(&format!("-f lavfi -i '{source}' -c:v ffv1 in.mkv"));
            for output in ["out.y4m", "out.mkv"] {
                folder.render(&format!("in.mkv -e motion-blur:frames=2 {LOSSLESS} -y -o {output}"));
                assert_eq!(folder.stream(output, "pix_fmt"), format, "{case}");
                match bits {
                    8 => assert_close(&folder.bytes(output), &folder.bytes("in.mkv"), 1.0, &case),
                    _ => {
                        assert_close(&folder.deep_samples(output), &folder.deep_samples("in.mkv"), 1.0, &case)
                    }
                }
            }
        }
    }
}

#[test]
fn default_codecs_keep_depth() {
    let folder = Folder::new();
    for (input, output, expected) in [
        ("yuv420p10le", "out.mp4", "yuv420p10le"),
        ("yuv422p10le", "out.mov", "yuv422p10le"),
        ("yuv420p12le", "out.webm", "yuv420p12le"),
        ("yuv420p12le", "out.mkv", "yuv420p10le"),
    ] {
        folder.ffmpeg(&format!("{} -pix_fmt {input} -c:v ffv1 in.mkv", pattern("32x16", 2)));
        let said: String = folder.render(&format!("in.mkv -o {output}"));
        assert_eq!(folder.stream(output, "pix_fmt"), expected);
        assert_eq!(said.contains("10 of the 12 bits"), input != expected, "{said}");
    }
}

#[test]
fn gray_comes_out_in_colour_if_an_effect_adds_some() {
    let folder = Folder::new();
    folder.write(
        "in.y4m",
        b"YUV4MPEG2 W2 H2 F25:1 Cmono XCOLORRANGE=FULL\nFRAME\n\0\0\0\0FRAME\n\xff\xff\xff\xff",
    );
    for output in ["out.y4m", "out.mp4"] {
        folder.render(&format!("in.y4m -e channel-delay --start 1 -o {output}"));
        let colour: Vec<u8> = folder.colour(output);
        assert!(colour.iter().max().unwrap() - colour.iter().min().unwrap() > 200, "{output}: {colour:?}");
    }
}

#[test]
fn chroma_is_interpolated_for_rgb() {
    let folder = Folder::new();
    let planes: Vec<u8> = [&[128; 16][..], &[98, 98, 158, 158], &[128; 4]].concat();
    folder.write("in.y4m", [&b"YUV4MPEG2 W8 H2 F1:1 C420jpeg\nFRAME\n"[..], &planes].concat());
    folder.render("in.y4m -o out.png");
    let blue: Vec<u8> = folder.bytes("out.png").into_iter().skip(2).step_by(3).collect();
    assert!(blue[2..6].is_sorted_by(|a, b| a + 10 < *b), "{blue:?}");
}

#[test]
fn chroma_keeps_its_siting() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -pix_fmt yuv420p in.mp4", pattern("32x16", 2)));
    for (input, output) in [("in.mp4", "out.y4m"), ("out.y4m", "again.y4m"), ("again.y4m", "out.mp4")] {
        folder.render(&format!("{input} -o {output}"));
        assert_eq!(folder.stream(output, "chroma_location"), folder.stream("in.mp4", "chroma_location"));
    }
}

#[test]
fn hdr_blends_in_its_own_light_and_keeps_its_tags() {
    let folder = Folder::new();
    // The signal for half of the brightest light, from BT.2100.
    let power: f64 = 0.5f64.powf(2610.0 / 16384.0);
    let pq: f64 = ((0.8359375 + 18.8515625 * power) / (1.0 + 18.6875 * power)).powf(78.84375);
    let hlg: f64 = 0.17883277 * (6.0f64 - 0.28466892).ln() + 0.55991073;
    for (transfer, half) in [("smpte2084", pq), ("arib-std-b67", hlg)] {
        let tags =
            format!("setparams=colorspace=bt2020nc:range=tv:color_trc={transfer}:color_primaries=bt2020");
        let flicker: &str = "nullsrc=s=32x16:r=25:d=0.08,format=yuv420p10le,geq=64+876*N:512:512";
        folder.ffmpeg(&format!("-f lavfi -i {flicker} -vf {tags} -c:v ffv1 in.mkv"));
        folder.render("in.mkv -y -o in/%d.png");
        for input in ["in.mkv", "in --matrix bt2020"] {
            folder.render(&format!("{input} -e motion-blur:frames=2 --start 1 -y -o out.mp4"));
            assert_eq!(folder.stream("out.mp4", TAGS), format!("tv bt2020nc {transfer} bt2020"));
            assert_close(
                &[f64::from(folder.deep_samples("out.mp4")[0])],
                &[64.0 + 876.0 * half],
                2.0,
                transfer,
            );
        }
    }
}

#[test]
fn encoded_light_agrees_with_ffmpegs_filters() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i testsrc=s=48x32:r=3:d=4 -pix_fmt bgr0 -c:v ffv1 in.mkv");
    let frame: usize = 48 * 32 * 3;
    for (ours, theirs, lag) in [
        ("motion-blur:frames=4", "tmix=frames=4", 0),
        ("motion-blur:weights=1/2/4", "\"tmix=frames=3:weights='1 2 4'\"", 0),
        ("onion-skin:operator=lighten,persistence=0.8", "lagfun=decay=0.8", 0),
        ("median:frames=5", "tmedian=radius=2", 4),
    ] {
        folder.render(&format!("in.mkv --light encoded -e {ours} {LOSSLESS} -y -o out.mkv"));
        let expected: Vec<u8> = folder.decode("in.mkv", &format!("format=gbrp,{theirs}"));
        assert_close(
            &folder.decode("out.mkv", "format=gbrp")[lag * frame..],
            &expected[..(12 - lag) * frame],
            1.0,
            ours,
        );
    }
}
