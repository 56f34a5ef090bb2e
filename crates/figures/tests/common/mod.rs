//! Reading pictures back from their SVG, and text that is hard to draw.

/// Of each element with this tag, in order.
pub fn attributes<'a>(svg: &'a str, tag: &str, name: &str) -> Vec<&'a str> {
    let value = |line: &'a str| line.split(&format!(" {name}=\"")).nth(1)?.split('"').next();
    svg.lines().filter(|line| line.starts_with(&format!("<{tag} "))).filter_map(value).collect()
}

pub fn numbers(svg: &str, tag: &str, name: &str) -> Vec<f64> {
    attributes(svg, tag, name).iter().map(|value| value.parse().unwrap()).collect()
}

pub fn awkward_names() -> Vec<String> {
    let short = [
        "<script>&\"",
        "שלום مرحبا",
        "🐬👩‍🔬",
        "a\0\n\u{1b}\u{ffff}",
        "\u{202e}a\u{2029}b",
        "*_{\\",
        "",
    ];
    let long = ["W".repeat(5_000), "so long ".repeat(500), format!("e{}", "\u{301}".repeat(5_000))];
    short.map(String::from).into_iter().chain(long).collect()
}

pub fn assert_sound(svg: &str) {
    assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains("<script"));
    assert!(svg.len() < 2_000_000, "{} bytes", svg.len());
}
