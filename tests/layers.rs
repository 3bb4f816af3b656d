//! The table of layers in `docs/architecture.md` is the real one.

use std::{
    fs,
    path::{Path, PathBuf},
};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers: Vec<&str> =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let folders =
        fs::read_dir(root.join("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), layers.len());

    for (index, layer) in layers.iter().enumerate() {
        for file in files_in(&root.join("src").join(layer)) {
            let source = fs::read_to_string(&file).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            // Paths into a layer begin at `crate::`, or at the start of a line of `use crate::{`.
            let uses = |line: &str, later: &str| {
                line.contains(&format!("crate::{later}::")) || line.starts_with(&format!("    {later}::"))
            };
            let offence =
                code.into_iter().find(|line| layers[index + 1..].iter().any(|later| uses(line, later)));
            assert_eq!(offence, None, "{}", file.display());
        }
    }
}
