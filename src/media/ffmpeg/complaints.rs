//! Telling from FFmpeg's log that something went wrong, since it often exits 0 all the same.

/// Warnings that mean lost pictures.
const GRAVE_WARNINGS: [&str; 2] = ["corrupt decoded frame", "corrupt input packet"];

/// Errors about what surrounds the pictures, which sound files from common cameras draw.
const HARMLESS_ERRORS: [&str; 9] = [
    "unable to decode APP fields",
    "overread",
    "SEI type",
    "mmco: unref short failure",
    "number of reference frames",
    "Invalid timescale",
    "Referenced QT chapter track not found",
    "Unknown cover type",
    "Header missing",
];

/// Errors from a decoder that joins a stream between key frames, as after a seek or in a broadcast capture.
const JOINING_ERRORS: [&str; 11] = [
    "non-existing PPS",
    "non-existing SPS",
    "PPS id out of range",
    "decode_slice_header error",
    "no frame!",
    "Missing reference picture",
    "reference picture missing",
    "co located POCs unavailable",
    "Could not find ref with POC",
    "Error parsing NAL unit",
    "Invalid frame dimensions 0x0",
];

/// A line of the log that reports a failure.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Complaint(String);

impl Complaint {
    /// Lines look like `[h264 @ 0x5f00] [error] no frame!`.
    pub fn parse(line: &str) -> Option<Self> {
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
        let levels: [&str; 4] = ["[warning] ", "[error] ", "[fatal] ", "[panic] "];
        let (level, text) = levels.into_iter().find_map(|level| Some((level, line.split_once(level)?.1)))?;
        let grave: bool =
            if level == levels[0] { mentions(&GRAVE_WARNINGS) } else { !mentions(&HARMLESS_ERRORS) };
        grave.then(|| Self(text.trim().trim_end_matches('.').to_owned()))
    }

    pub fn comes_of_joining(&self) -> bool {
        JOINING_ERRORS.iter().any(|phrase| self.0.contains(phrase))
    }

    /// An encoder also reads the input for its sound, and what it says of that is no failure to write.
    pub fn concerns_writing(&self) -> bool {
        ["writing", "closing", "No space"].iter().any(|phrase| self.0.contains(phrase))
    }

    /// The first few in one line, if there are any.
    pub fn summary(complaints: &[Self]) -> Option<String> {
        let first: Vec<&str> = complaints.iter().take(3).map(|complaint| complaint.0.as_str()).collect();
        (!first.is_empty()).then(|| first.join("; "))
    }
}
