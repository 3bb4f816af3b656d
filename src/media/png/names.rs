//! Which files are the frames, and in what order.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::media::{MediaError, input::extension, pending::folder_of};

/// A file name with a number in it, such as `frames/%04d.png`.
#[derive(Debug)]
pub(in crate::media) struct Pattern {
    path: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// `None` if `path` is a plain name. In a pattern, `%%` is a percent sign.
    pub fn parse(path: &Path) -> Result<Option<Self>, MediaError> {
        let name = path.file_name().and_then(|name| name.to_str()).filter(|_| extension(path) == "png");
        let mut rest: &str = name.unwrap_or_default();
        let mut number: Option<(String, usize)> = None;
        let mut text = String::new();
        while let Some((plain, tail)) = rest.split_once('%') {
            text += plain;
            match placeholder(tail) {
                Some(_) if number.is_some() => {
                    let message = format!("\"{}\" has two places for the frame number", path.display());
                    return Err(MediaError::Usage(message + "; write a percent sign as %%"));
                }
                Some((digits, tail)) => (number, rest) = (Some((std::mem::take(&mut text), digits)), tail),
                None => {
                    text.push('%');
                    rest = tail.strip_prefix('%').unwrap_or(tail);
                }
            }
        }
        Ok(number.map(|(before, digits)| Self { path: path.to_owned(), before, digits, after: text + rest }))
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    pub fn path(&self, number: u64) -> PathBuf {
        let Self { before, digits, after, .. } = self;
        self.path.with_file_name(format!("{before}{number:0digits$}{after}"))
    }

    /// The inverse of [`path`](Self::path), but for the extension's letter case.
    fn number(&self, file: &Path) -> Option<u64> {
        let stem: &str = file.file_stem()?.to_str()?;
        let digits: &str = stem.strip_prefix(&self.before)?.strip_suffix(self.after.rsplit_once('.')?.0)?;
        digits.parse().ok().filter(|&number| self.path(number).file_stem() == file.file_stem())
    }

    /// The files that match, with their numbers, in order.
    pub fn existing(&self) -> io::Result<Vec<(u64, PathBuf)>> {
        let numbered = |file: PathBuf| Some((self.number(&file)?, file));
        let mut files: Vec<(u64, PathBuf)> =
            pngs_in(self.folder())?.into_iter().filter_map(numbered).collect();
        files.sort();
        Ok(files)
    }

    /// The files that match, which must be numbered without a gap.
    pub fn sequence(&self) -> Result<Vec<PathBuf>, MediaError> {
        let name = self.path.display();
        let files = self.existing().map_err(|error| MediaError::read(&name, error))?;
        if files.is_empty() {
            let example: PathBuf = self.path(1);
            return Err(MediaError::unusable(name, format!("no file is named like {}", example.display())));
        }
        if let Some([(before, _), (after, _)]) = files.array_windows().find(|[a, b]| b.0 - a.0 > 1) {
            let missing: PathBuf = self.path(before + 1);
            let reason = format!("{} is missing: there is a gap from {before} to {after}", missing.display());
            return Err(MediaError::unusable(name, reason + "; name the folder instead to pass over gaps"));
        }
        Ok(files.into_iter().map(|(_, file)| file).collect())
    }
}

/// The number of digits that `04d`, `4d` or `d` at the start of `text` asks for, and what follows it.
fn placeholder(text: &str) -> Option<(usize, &str)> {
    let (width, rest) = text.split_once('d')?;
    match width.as_bytes() {
        // `50%done.png` is a plain name, and so is `my%20dog.png`.
        [] if !rest.starts_with(char::is_alphabetic) => Some((0, rest)),
        [b'0'..=b'9'] | [b'0', b'0'..=b'9'] | [b'0', b'1', b'0'..=b'9'] => Some((width.parse().ok()?, rest)),
        _ => None,
    }
}

fn pngs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.retain(|file| extension(file) == "png");
    Ok(files)
}

/// The PNGs of a folder, ordered by the numbers in their names.
pub(in crate::media) fn frames_in(folder: &Path) -> Result<Vec<PathBuf>, MediaError> {
    let mut files: Vec<(Vec<u128>, PathBuf)> = Vec::new();
    for file in pngs_in(folder).map_err(|error| MediaError::read(folder.display(), error))? {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        // macOS leaves a hidden `._0001.png` beside each frame that it copies.
        if !name.starts_with('.') {
            files.push((name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect(), file));
        }
    }
    files.sort();
    let Some((last, _)) = files.last() else {
        return Err(MediaError::unusable(folder.display(), "it holds no PNG files"));
    };
    if !last.is_empty()
        && let Some([(_, first), (_, second)]) =
            files.array_windows().find(|[a, b]| a.0 >= b.0 || a.0.is_empty())
    {
        let reason =
            format!("no number says whether {} or {} comes first", first.display(), second.display());
        return Err(MediaError::unusable(folder.display(), reason + "; give a pattern such as in/%04d.png"));
    }
    Ok(files.into_iter().map(|(_, file)| file).collect())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn seventh(name: &str) -> Option<PathBuf> {
        Pattern::parse(Path::new(name)).unwrap().map(|pattern| pattern.path(7))
    }

    #[test]
    fn only_a_placeholder_in_a_png_name_makes_a_pattern() {
        for (name, expected) in
            [("%d.png", "7.png"), ("a%d/%3d.PNG", "a%d/007.PNG"), ("5%_%02d.png", "5%_07.png")]
        {
            assert_eq!(seventh(name), Some(expected.into()));
        }
        for name in ["100%.png", "50%done.png", "my%20dog.png", "%%d.png", "%d/a.png", "%04d.mp4"] {
            assert_eq!(seventh(name), None, "{name}");
        }
        assert!(Pattern::parse(Path::new("%d_%d.png")).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_pattern_gives_the_names_that_printf_would(
            before in "[a-e0-9% é_.-]{0,6}", after in "[a-e0-9% é_.-]{0,6}", digits in 1usize..20, number: u64,
        ) {
            let name = format!("{}%0{digits}d{}.png", before.replace('%', "%%"), after.replace('%', "%%"));
            let pattern: Pattern = Pattern::parse(Path::new(&name)).unwrap().unwrap();
            let file = PathBuf::from(format!("{before}{number:0digits$}{after}.png"));
            prop_assert_eq!(pattern.number(&file), Some(number));
            prop_assert_eq!(pattern.path(number), file);
        }

        #[test]
        fn whatever_parses_finds_its_own_files(name in "[%d0-9aé.]{0,10}\\.png", number in 0u64..200) {
            if let Ok(Some(pattern)) = Pattern::parse(Path::new(&name)) {
                prop_assert_eq!(pattern.number(&pattern.path(number)), Some(number));
            }
        }
    }
}
