use afterimage::effects::{self, Rate, params::Kind};
use proptest::{prelude::*, test_runner::RngSeed};

fn refusal(text: &str) -> String {
    effects::parse(text).err().unwrap_or_else(|| panic!("{text} was accepted")).to_string()
}

#[test]
fn effects_are_read_as_people_type_them() {
    for (typed, clean) in [
        ("Motion_Blur:FRAMES=16,Weights=Gaussian", "motion-blur:frames=16,weights=gaussian"),
        (" motion-blur : frames = 8.0 , ", "motion-blur:frames=8"),
        ("motion-blur:frames=3,weights=1/2/4", "motion-blur:weights=1/2/4,frames=3"),
        ("channel-delay:gray=TRUE,red_gain=-.5", "channel-delay:gray=true,red-gain=-0.5"),
        ("echo:tint=#FF0000/0000ff", "echo:tint=ff0000/0000ff"),
        ("onion-skin:", "onion-skin"),
    ] {
        assert_eq!(effects::parse(typed).unwrap().to_string(), effects::parse(clean).unwrap().to_string());
    }
    let file = r"time-displace:frames=9,map=C:\maps\a, b.png";
    assert_eq!(effects::parse(file).unwrap().to_string(), file);
}

#[test]
fn a_refusal_names_the_cause_and_the_way_out() {
    for (text, message) in [
        ("onion", r#"no effect "onion"; did you mean "onion-skin"?"#),
        ("xyz", "choose from onion-skin, motion-blur"),
        ("motion-blur=8", "write a colon"),
        ("motion-blur:8", "key=value"),
        ("motion-blur:frame=8", r#"did you mean "frames"?"#),
        ("motion-blur:frames=1025", "range 1 to 1024"),
        ("motion-blur:frames=0", "range 1 to 1024"),
        ("motion-blur:frames=2.5", "not a whole number"),
        ("motion-blur:frames=2,frames=3", "given twice"),
        ("motion-blur:frames=5,weights=1/2", "already sets frames"),
        ("motion-blur:weights=0/0", "above zero"),
        ("motion-blur:weights=", "above zero"),
        ("motion-blur:weights=1/-1", "not negative"),
        ("motion-blur:weights=1,2,4", "lists with /"),
        ("onion-skin:persistence=0,8", "decimals with a point"),
        ("onion-skin:persistence=nan", "not a number"),
        ("onion-skin:persistence=0.8,half-life=1", "only one"),
        ("channel-delay:gray=yes", "neither true nor false"),
        ("channel-delay:preset=clasic", r#"did you mean "classic"?"#),
        ("echo:count=500", "1501 needed, but the limit is 1024"),
        ("echo:tint=red", "RRGGBB"),
        ("median:frames=4", "use 3 or 5"),
        ("time-displace:map=row", r#"did you mean "rows"?"#),
    ] {
        assert!(refusal(text).contains(message), "{text}: {}", refusal(text));
    }
    assert!(refusal(&format!("motion-blur:weights={}", "1/".repeat(1025))).contains("limit is 1024"));
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut effect = effects::parse("echo:count=2").unwrap();
    assert!(effect.set(&[("count", "3"), ("decay", "7")]).is_err());
    assert_eq!(effect.to_string(), "echo:count=2");
}

#[test]
fn rates_are_exact_fractions() {
    for (text, rate) in [
        ("60", "60"),
        ("29.97", "30000/1001"),
        ("23.976", "24000/1001"),
        ("119.880", "120000/1001"),
        ("12.5", "25/2"),
        ("120/2", "60"),
    ] {
        assert_eq!(text.parse::<Rate>().unwrap().to_string(), rate);
    }
    for text in ["0", "-1", "1/0", "", "fast", "29,97", "1e99"] {
        assert!(text.parse::<Rate>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_accepted_prints_as_text_that_means_the_same(
        effect: prop::sample::Index,
        settings in prop::collection::vec((any::<prop::sample::Index>(), "[-0-9./,=:]{0,4}|true|add|ff00ff|\\PC{0,4}"), 0..3),
    ) {
        let effect = effects::all().swap_remove(effect.index(effects::all().len()));
        let params = effect.params();
        let settings: Vec<String> = settings.iter().map(|(key, value)| format!("{}={value}", key.get(&params).key)).collect();
        if let Ok(parsed) = effects::parse(&format!("{}:{}", effect.name(), settings.join(","))) {
            prop_assert_eq!(effects::parse(&parsed.to_string()).unwrap().to_string(), parsed.to_string());
        }
    }

    #[test]
    fn every_number_is_held_to_its_range(effect: prop::sample::Index, param: prop::sample::Index, beyond in 1..1000u32) {
        let mut effect = effects::all().swap_remove(effect.index(effects::all().len()));
        let param = param.get(&effect.params()).clone();
        prop_assert!(param.range.is_none() || matches!(param.kind, Kind::Integer | Kind::Number | Kind::OptionalNumber));
        for outside in param.range.iter().flat_map(|[least, most]| [least - f64::from(beyond), most + f64::from(beyond)]) {
            prop_assert!(effect.set(&[(&param.key, &outside.to_string())]).is_err());
        }
    }

    #[test]
    fn a_rate_prints_as_text_that_means_the_same(text in "[0-9./:]{0,24}|\\PC{0,5}") {
        if let Ok(rate) = text.parse::<Rate>() {
            prop_assert_eq!(rate.to_string().parse::<Rate>().unwrap(), rate);
        }
    }
}
