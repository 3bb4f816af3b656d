use std::{collections::BTreeSet, fs, path::Path};

use afterimage::{FrameFormat, Stage, effects};

use crate::{
    onion_skin,
    picture::{Picture, desc, each},
    reference::on_light,
    rig::{Rig, assert_close, check, kinds_of_frame, on_gpu, run},
};

const BRIGHTEST: &str =
    "vec4 effect(ivec2 pixel) {\n    return max(history(0, pixel), history(7, pixel + ivec2(2, -1)));\n}";

fn with_file<T>(contents: impl AsRef<[u8]>, test: impl FnOnce(&Path, String) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my effect.glsl");
    fs::write(&path, contents).unwrap();
    test(&path, format!("shader:file={}", path.display()))
}

fn memory_of(source: impl AsRef<[u8]>) -> afterimage::Result<Option<u64>> {
    with_file(source, |_, spec| {
        let mut effect = effects::parse(&spec)?;
        effect.check(desc(1, 1, FrameFormat::Rgba8), false)?;
        Ok(effect.memory(1.0))
    })
}

#[test]
fn history_clamps_both_arguments_in_every_kind_of_frame() {
    with_file(BRIGHTEST, |_, spec| {
        on_gpu(|gpu| {
            for frames in kinds_of_frame() {
                check(gpu, frames, &format!("{spec},frames=4"), 9, |input| {
                    on_light(frames, input, |past, x, y| {
                        each(|c| past.at(0, x, y)[c].max(past.at(3, x + 2, y - 1)[c]))
                    })
                });
            }
        });
    });
}

#[test]
fn previous_is_the_last_output() {
    with_file("vec4 effect(ivec2 p) { return mix(history(0, p), previous(p), param(5)); }", |_, spec| {
        let frames = desc(9, 5, FrameFormat::Rgba8);
        on_gpu(|gpu| {
            check(gpu, frames, &format!("{spec},p5=0.7"), 8, |input| {
                onion_skin::reference(frames, input, 0.7, false)
            })
        });
    });
}

#[test]
fn time_and_size_are_given_and_nan_does_not_spread() {
    let source = "vec4 effect(ivec2 p) { return vec4(time() * 15.0, 1.0 / frame_size().x, 0.0 * previous(p).b + log(param(0)), 1.0); }";
    with_file(source, |_, spec| {
        let frames = desc(4, 1, FrameFormat::Rgba16Float);
        let got = on_gpu(|gpu| {
            run(gpu, frames, Stage::Compute, &format!("{spec},p0=-1"), &Picture::noise(frames, 3, 1))
        });
        assert_eq!(got[2].pixels[0][..3], [0.5, 0.25, 0.0]);
    });
}

#[test]
fn only_a_call_of_previous_makes_the_memory_endless() {
    assert_eq!(memory_of(format!("// previous(pixel)\n{BRIGHTEST}")).unwrap(), Some(7));
    assert_eq!(memory_of("vec4 effect(ivec2 p) { return previous(p); }").unwrap(), None);
}

#[test]
fn files_compile_however_editors_save_them() {
    let crlf = format!("#version 450\n// café\n{BRIGHTEST}").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"// caf\xe9\n", BRIGHTEST.as_bytes()].concat();
    let own_names =
        format!("const int frames = 2; float light(float ring) {{ return ring; }} vec3 target;\n{BRIGHTEST}");
    for saved in [crlf.clone().into(), format!("\u{feff}{crlf}").into(), utf16, latin1, own_names.into()] {
        assert_eq!(memory_of(saved as Vec<u8>).unwrap(), Some(7));
    }
}

#[test]
fn a_shader_may_have_any_name_of_ours_as_a_variable_or_a_macro() {
    let files =
        ["pass/history", "pass/curves", "pass/rounding", "pass/compute", "pass/fragment", "effects/feedback"];
    let read =
        |file| fs::read_to_string(format!("{}/shaders/{file}.glsl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let sources = files.map(read).concat();
    let declarations = sources.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let mut names = BTreeSet::from(["frames", "params", "Params"]);
    for line in declarations {
        let line = line.strip_prefix("layout").map_or(line, |rest| rest.split_once(") ").unwrap().1);
        let declarators: Vec<&str> =
            if line.starts_with("const") { line.split(", ").collect() } else { vec![line] };
        names.extend(
            declarators
                .iter()
                .filter_map(|text| text.split(['(', '=', ';', '{']).next()?.split_whitespace().last()),
        );
    }
    names.retain(|name| !["main", "in"].contains(name));
    assert!(names.contains("srgb_encode") && names.contains("PQ_C3"), "{names:?}");
    for declare in [|name| format!("bool {name};\n"), |name| format!("#define {name} true\n")] {
        let own: String = names.iter().map(declare).collect();
        assert_eq!(memory_of(own + "vec4 effect(ivec2 p) { return previous(p); }").unwrap(), None);
    }
}

#[test]
fn errors_give_the_file_and_the_line() {
    let message = memory_of("\u{feff}// one\r\nvec4 effect(ivec2 p) {\r\n    return nonsense;\r\n}")
        .unwrap_err()
        .to_string();
    assert!(message.contains("my effect.glsl:3: error: 'nonsense'"), "{message}");
    assert!(memory_of("").unwrap_err().to_string().contains("does not define vec4 effect"));
    assert!(memory_of([0, 1, 2]).unwrap_err().to_string().contains("not text"));
}

#[test]
fn a_broken_edit_keeps_the_last_good_shader() {
    let flat = |level: &str| format!("vec4 effect(ivec2 p) {{ return vec4({level}); }}");
    with_file(flat("0"), |path, spec| {
        on_gpu(|gpu| {
            let frames = desc(2, 2, FrameFormat::Rgba8);
            let mut rig = Rig::new(gpu, frames, Stage::Fragment, &[&spec]);
            let mut save = |source: String| {
                rig.feed(&[Picture::flat(frames, 0.5)]);
                fs::write(path.with_extension("new"), source).unwrap();
                fs::rename(path.with_extension("new"), path).unwrap();
                let effect = rig.chain.effect_mut(0).unwrap();
                (effect.reload().ok(), effect.reload().ok())
            };
            assert_eq!(save(flat("broken")), (None, Some(false)));
            assert_eq!(save(flat("1.0")), (Some(true), Some(false)));
            let expected = [0.0, 0.0, 1.0].map(|level| Picture::flat(frames, level));
            assert_close(frames, &rig.feed(&[Picture::flat(frames, 0.5)]).results(), &expected, "reloading");
        });
    });
}

#[test]
fn the_example_shaders_run_and_change_the_picture() {
    let examples: Vec<_> =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders")).unwrap().collect();
    assert_eq!(examples.len(), 3);
    on_gpu(|gpu| {
        let frames = desc(9, 9, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 4, 1);
        for example in examples {
            let spec = format!("shader:file={}", example.unwrap().path().display());
            assert_ne!(run(gpu, frames, Stage::Fragment, &spec, &input), input, "{spec}");
        }
    });
}
