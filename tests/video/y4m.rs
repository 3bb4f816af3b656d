//! Y4M from files and pipes.

use std::{
    fs::File,
    io::{Read, Write},
    process::{Output, Stdio},
};

use crate::support::{Folder, assert_close, assert_fails, counted, counter, messages, succeed};

const HEADER: &str = "YUV4MPEG2 W2 H1 F30000:1001 Ip A1:1 Cmono XCOLORRANGE=FULL\n";

fn piped(folder: &Folder, arguments: &str, input: &str) -> Output {
    let mut command = folder.afterimage(arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_file_a_pipe_and_a_redirection_give_the_same_bytes() {
    let folder = Folder::new();
    let clean = format!("{HEADER}FRAME\nabFRAME\nc\nFRAME\nef");
    // Frames may have parameters.
    for input in
        [clean.clone(), format!("{HEADER}FRAME\nabFRAME Xnote\nc\nFRAME\nef"), clean.replace("E\n", "E Ip\n")]
    {
        folder.write("in.y4m", &input);
        let redirected = File::open(folder.path("in.y4m")).unwrap();
        for output in [
            succeed(&mut folder.afterimage("in.y4m -o -")),
            succeed(folder.afterimage("- -o -").stdin(redirected)),
            piped(&folder, "- -o -", &input),
        ] {
            assert_eq!(String::from_utf8_lossy(&output.stdout), clean, "{}", messages(&output));
        }
    }
    assert_eq!(piped(&folder, "- --start 2 -o -", &clean).stdout, format!("{HEADER}FRAME\nef").as_bytes());
}

#[test]
fn a_pipe_that_breaks_off_is_an_error() {
    let folder = Folder::new();
    for end in ["FRAME\nc", "FRAME\n", "FRA"] {
        assert_fails(&piped(&folder, "- -o out.y4m", &format!("{HEADER}FRAME\nab{end}")), 1, "truncated");
    }
    assert!(folder.list(".").is_empty());
}

#[test]
fn alpha_and_16_bit_layouts_survive() {
    let folder = Folder::new();
    for format in ["yuva444p", "gray16le"] {
        let picture = format!("nullsrc=s=6x4:d=0.08,format={format},geq=lum=100+X:cb=120:cr=130:a=255-40*Y");
        folder.ffmpeg(&format!("-f lavfi -i {picture} -strict -1 in.y4m"));
        folder.render("in.y4m --range full -y -o out.y4m");
        assert_eq!(folder.stream("out.y4m", "pix_fmt"), format);
        assert_close(&folder.bytes("out.y4m"), &folder.bytes("in.y4m"), 1.0, format);
    }
}

#[test]
fn many_threads_keep_the_frames_in_order() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.Y4M", counter("25", 500)));
    folder.render("in.Y4M -o out.y4m");
    assert_eq!(folder.numbers("out.y4m"), counted(0..500));
}

#[test]
fn a_closed_output_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let usual: String = folder.render("scene:quad --size 64x64 --frames 1 -o -");
    let mut command = folder.afterimage("scene:quad --size 64x64 --frames 100000000 -o -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10_000]).unwrap();
    let output: Output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(usual.starts_with(&messages(&output)), "{}", messages(&output));
}
