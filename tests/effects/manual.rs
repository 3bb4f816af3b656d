//! Keeps `docs/effects.md` equal to the code. `UPDATE_DOCS=1` rewrites its tables instead.

use std::{fs, path::Path};

use afterimage::effects::{self, AnyEffect};

fn tables(effect: &dyn AnyEffect) -> String {
    let code = |text: &str| if text.is_empty() { "none".to_owned() } else { format!("`{text}`") };
    let mut text = "| Parameter | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n".to_owned();
    for param in effect.params() {
        text +=
            &format!("| `{}` | {} | {} | {} |\n", param.key, code(&param.default), param.takes(), param.help);
    }
    if !effect.presets().is_empty() {
        text += "\n| `preset` | Changes from the defaults |\n| --- | --- |\n";
        text.extend(
            effect
                .presets()
                .iter()
                .map(|preset| format!("| `{}` | {} |\n", preset.name, code(preset.settings))),
        );
    }
    text
}

#[test]
fn every_effect_has_its_picture_its_command_and_its_parameters() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let manual = fs::read_to_string(docs.join("effects.md")).unwrap();
    let mut expected = manual.clone();
    for effect in effects::all() {
        let name = effect.name();
        assert!(
            manual.contains(&format!("](images/{name}.png)"))
                && manual.contains(&format!("-o docs/images/{name}.png")),
            "{name}"
        );
        let marker = format!("<!-- parameters of {name} -->\n");
        let start = expected.find(&marker).unwrap_or_else(|| panic!("no table for {name}")) + marker.len();
        let end = start + expected[start..].find("<!-- end -->").unwrap();
        expected.replace_range(start..end, &tables(&*effect));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(docs.join("effects.md"), &expected).unwrap();
    } else {
        assert!(manual == expected, "docs/effects.md is out of date; run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn the_pictures_stay_under_ten_megabytes() {
    let pictures = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images")).unwrap();
    let bytes: u64 = pictures.map(|picture| picture.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 10_000_000, "{bytes} bytes");
}
