//! PNG frames in and out.

use std::fs;

use crate::support::{Folder, assert_close, counter, pattern};

/// Writes a one-pixel gray PNG.
fn dot(folder: &Folder, name: &str, level: u8) {
    let mut file: Vec<u8> = Vec::new();
    ::png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[level]).unwrap();
    folder.write(name, file);
}

fn levels(folder: &Folder, input: &str) -> Vec<u8> {
    folder.render(&format!("{input} -y -o out/%d.png"));
    folder.bytes("out/%d.png").into_iter().step_by(3).collect()
}

#[test]
fn every_kind_of_png_passes_through_unchanged() {
    let folder = Folder::new();
    for (stored, options, written) in [
        ("rgb24", "", "rgb24"),
        ("rgb24", "-flags +ildct", "rgb24"),
        ("rgba", "", "rgba"),
        ("gray", "", "rgb24"),
        ("ya8", "", "rgba"),
        ("monob", "", "rgb24"),
        ("pal8", "", "rgb24"),
        ("rgb48be", "", "rgb48be"),
        ("rgba64be", "", "rgba64be"),
        ("gray16be", "", "rgb48be"),
    ] {
        let alpha: &str = "-vf 'format=gbrap16le,geq=r=r(X\\,Y):g=g(X\\,Y):b=X*2001:a=65535-999*Y'";
        let alpha: &str = if stored == "pal8" { "" } else { alpha };
        folder.ffmpeg(&format!("{} {alpha} -pix_fmt {stored} {options} in%d.png", pattern("19x11", 3)));
        folder.render("in%d.png -y -o out/%d.png");
        assert_eq!(folder.stream("out/1.png", "pix_fmt"), written, "{stored}");
        let expected: Vec<u8> = match stored {
            "gray16be" => folder.bytes("in%d.png").chunks(2).flat_map(|sample| sample.repeat(3)).collect(),
            _ => folder.decode("in%d.png", &format!("format={written}")),
        };
        assert_close(&folder.bytes("out/%d.png"), &expected, 0.0, stored);
    }
}

#[test]
fn a_later_frame_may_be_the_first_with_alpha_or_16_bits() {
    let folder = Folder::new();
    dot(&folder, "in/1.png", 0x12);
    folder.write("pixel", [1, 2, 3, 4, 5, 6, 7, 8]);
    folder.ffmpeg("-f rawvideo -pix_fmt rgba64be -s 1x1 -i pixel in/2.png");
    folder.render("in -o out/%d.png");
    assert_eq!(
        folder.bytes("out/%d.png"),
        [0x12, 0x12, 0x12, 0x12, 0x12, 0x12, 0xff, 0xff, 1, 2, 3, 4, 5, 6, 7, 8]
    );
}

#[test]
fn frames_come_in_numeric_order_from_the_lowest() {
    let folder = Folder::new();
    for (name, level) in [("in/f8.png", 8), ("in/f9.PNG", 9), ("in/f10.png", 10), ("in/f11.png", 11)] {
        dot(&folder, name, level);
    }
    folder.write("in/._f8.png", "what macOS adds");
    folder.write("in/notes.txt", "");
    for input in ["in", "in/", "in/f%d.png"] {
        assert_eq!(levels(&folder, input), [8, 9, 10, 11], "{input}");
    }
    fs::remove_file(folder.path("in/f10.png")).unwrap();
    folder.refuses("in/f%d.png -o gap.y4m", 1, "f10.png is missing");
    assert_eq!(levels(&folder, "in"), [8, 9, 11]);
}

#[test]
fn frames_that_make_no_sequence_are_refused() {
    let folder = Folder::new();
    folder.write("in/notes.txt", "");
    folder.refuses("in -o out.y4m", 1, "no PNG");
    folder.refuses("in/%04d.png -o out.y4m", 1, "0001.png");
    dot(&folder, "in/colour1.png", 0);
    dot(&folder, "in/depth1.png", 0);
    folder.refuses("in -o out.y4m", 1, "give a pattern");
    folder.ffmpeg(&format!("{} in/colour2.png", pattern("4x2", 1)));
    folder.refuses("in/colour%d.png -o out.y4m", 1, "4x2, and the first frame is 1x1");

    folder.ffmpeg(&format!("{} %d.png", pattern("64x64", 3)));
    let whole: Vec<u8> = folder.read("2.png");
    folder.write("2.png", &whole[..whole.len() - 40]);
    folder.refuses("%d.png -o out.y4m", 1, "2.png is truncated");
}

#[test]
fn the_rate_is_60_unless_given() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} %d.png", pattern("4x2", 2)));
    for (option, rate) in [("", "60/1"), ("--input-fps 29.97", "30000/1001")] {
        folder.render(&format!("%d.png {option} -y -o out.y4m"));
        assert_eq!(folder.stream("out.y4m", "r_frame_rate"), rate);
    }
}

#[test]
fn ranges_share_a_folder_and_are_numbered_as_in_a_whole_run() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 5)));
    folder.render("in.y4m --start 3 -o a/b/%03d.png");
    assert_eq!(folder.list("a/b"), ["004.png", "005.png"]);
    folder.render("in.y4m --frames 3 -o a/b/%03d.png");
    folder.render("in.y4m -o whole/%03d.png");
    assert_eq!(folder.bytes("a/b/%03d.png"), folder.bytes("whole/%03d.png"));

    folder.render("in.y4m -o 100%.png");
    assert_eq!(folder.read("100%.png"), folder.read("whole/005.png"), "a plain name gets the last frame");
}

#[test]
fn replacing_a_sequence_leaves_no_old_end_and_takes_nothing_else() {
    let folder = Folder::new();
    for name in ["in.png", "out/1.png", "out/2.png", "out/3.png", "out/2024.png"] {
        dot(&folder, name, 0);
    }
    folder.render("in.png --frames 1 -y -o out/%d.png");
    assert_eq!(folder.list("out").len(), 4, "a range replaces only its own frames");
    folder.render("in.png -y -o out/%d.png");
    assert_eq!(folder.list("out"), ["1.png", "2024.png"]);
}
