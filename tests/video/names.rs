//! Names are plain file names, and no file is lost.

use std::fs::{self, File};

use crate::support::{Folder, assert_fails, counted, counter, succeed};

#[test]
#[cfg(unix)]
fn awkward_names_are_plain_files() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} -f lavfi -i sine=d=0.1 plain.mp4", counter("25", 3)));
    for name in [
        "two words",
        "it's \"so\"; $(true)",
        "pipe:0",
        "concat:a|b",
        "100% %04d",
        "-y",
        "видео 動画 🎞",
        "a,b=[c]\\",
    ] {
        let (input, output) = (format!("{name}.mp4"), format!("{name}.mkv"));
        fs::copy(folder.path("plain.mp4"), folder.path(&input)).unwrap();
        succeed(folder.afterimage("").args([&format!("-o={output}"), "--", &input]));
        fs::rename(folder.path(&output), folder.path("out.mkv")).unwrap();
        assert_eq!(folder.numbers("out.mkv"), counted(0..3), "{name}");
        assert_eq!(folder.probe("out.mkv", "a", "stream=codec_name"), "aac", "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_unicode() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Folder::new();
    folder.ffmpeg(&format!("{} plain.mp4", counter("25", 3)));
    let latin: &OsStr = OsStr::from_bytes(b"caf\xe9.mp4");
    succeed(folder.afterimage("plain.mp4 -o").arg(latin));
    succeed(folder.afterimage("-o out.y4m").arg(latin));
    assert_eq!(folder.numbers("out.y4m"), counted(0..3));
}

#[test]
fn a_name_is_never_a_url() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.ts", counter("25", 3)));
    for name in ["file:in.ts", "concat:in.ts|in.ts"] {
        folder.refuses(&format!("'{name}' -o out.y4m"), 1, "cannot read");
    }
}

#[test]
fn an_existing_output_is_kept_unless_asked() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 3)));
    for (output, old) in [("a.y4m", "a.y4m"), ("a.mp4", "a.mp4"), ("a.png", "a.png"), ("%d.png", "3.png")] {
        folder.write(old, "old");
        folder.refuses(&format!("in.y4m -o {output}"), 1, "-y");
        assert_eq!(folder.read(old), b"old");
        folder.render(&format!("in.y4m -y -o {output}"));
        assert_eq!(folder.stream(old, "width"), "32");
    }
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m in.mp4 %d.png", counter("25", 3)));
    fs::hard_link(folder.path("in.mp4"), folder.path("link.mp4")).unwrap();
    let contents = || folder.list(".").iter().map(|name| folder.read(name)).collect::<Vec<_>>();
    let before = contents();
    for (input, output) in [
        ("in.y4m", "./in.y4m"),
        ("in.mp4", "link.mp4"),
        ("%d.png", "%d.png"),
        (".", "%d.png"),
        ("%d.png", "2.png"),
        ("2.png", "%d.png"),
    ] {
        folder.refuses(&format!("{input} -y -o {output}"), 1, "is the input");
    }
    let input = || File::options().read(true).append(true).open(folder.path("in.y4m")).unwrap();
    assert_fails(&folder.afterimage("- -y -o in.y4m").stdin(input()).output().unwrap(), 1, "is the input");
    assert_fails(&folder.afterimage("in.y4m -o -").stdout(input()).output().unwrap(), 1, "is the input");
    assert!(contents() == before);
}

#[test]
fn an_output_that_cannot_be_is_refused() {
    let folder = Folder::new();
    folder.refuses("missing.mp4 -o out.xyz", 2, ".mp4");
    folder.refuses("missing.mp4 -o %d-%d.png", 2, "two places");
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 3)));
    folder.refuses("in.y4m -o nowhere/out.mp4", 1, "no folder nowhere");
    fs::create_dir(folder.path("taken.mp4")).unwrap();
    folder.refuses("in.y4m -y -o taken.mp4", 1, "is a folder");
}

#[test]
#[cfg(unix)]
fn replacing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let mode = |name: &str| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 3)));
    folder.render("in.y4m -o out.mp4");
    assert_eq!(mode("out.mp4"), mode("in.y4m"), "a new file follows the umask");

    fs::set_permissions(folder.path("out.mp4"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("out.mp4", folder.path("link.mp4")).unwrap();
    folder.render("in.y4m --frames 1 -y -o link.mp4");
    assert_eq!((folder.numbers("out.mp4"), mode("out.mp4")), (vec![0], 0o600));
}
