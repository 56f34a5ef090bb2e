//! `report.html` and `manifest.json`.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::support::{Project, SMALL};

const TITLE: &str = "</title><script>document.write(1)</script> <img src=x> & *a*_{b}";

fn reported() -> Project {
    let project =
        Project::new(format!("title = '{TITLE}'\nseed = 9\n{SMALL}label = '<i>mine</i>'"));
    project.run(&["--threads", "1"]);
    project
}

#[test]
fn the_manifest_says_what_computed_the_results_and_what_drew_them() {
    let project = reported();
    project.succeed(&["plot", "spec.toml"]);
    let manifest: Value = serde_json::from_str(&project.result("manifest.json")).unwrap();
    assert_eq!(
        [&manifest["title"], &manifest["version"], &manifest["command"]],
        [TITLE, env!("CARGO_PKG_VERSION"), "blockphase plot spec.toml"]
    );
    assert_eq!([&manifest["seed"], &manifest["jobs"]["done"]], [9, 6]);
    assert_eq!(manifest["computed_by"][0]["command"], "blockphase spec.toml --threads 1");
    assert!(manifest["machine"].as_str().unwrap().contains(&sysinfo::System::cpu_arch()));
    assert!(manifest["spec"].as_str().unwrap().contains(SMALL));
}

#[test]
fn markup_in_a_title_or_label_stays_text() {
    let project = reported();
    for file in ["report.html", "figures/overlap-ratio.svg"] {
        let text = project.result(file);
        assert!(
            text.contains("&lt;i&gt;mine")
                && text.contains("*a*_{b}")
                && !text.contains("<script")
                && !text.contains("<i>")
        );
    }
}

/// Opens the report on its own in a narrow frame, and writes down what the browser made of it.
const PROBE: &str = r#"<iframe src="alone.html" width="400" onload="
    const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
    document.body.textContent = btoa(JSON.stringify({
        title: page.querySelector('h1').textContent,
        sections: all('h2').map((heading) => heading.textContent),
        pictures: all('img').map((image) => image.naturalWidth),
        cells: all('td').map((cell) => cell.textContent),
        foreign: all('script, link, i, [href], [src]:not([src^=data])').length,
        overflows: page.documentElement.scrollWidth > 400,
    }).replace(/[^ -~]/g, '?'));
"></iframe>"#;

#[test]
#[ignore = "needs Chromium on the PATH"]
fn the_report_works_on_its_own_in_a_browser() {
    let project = reported();
    project.write("alone.html", project.result("report.html"));
    project.write("probe.html", PROBE);
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--dump-dom",
    ]);
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        browser.arg("--no-sandbox");
    }
    browser
        .arg(format!("--user-data-dir={}", project.path("profile").display()))
        .arg(project.path("probe.html"));
    let dom = String::from_utf8(browser.output().unwrap().stdout).unwrap();
    let encoded = dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
    let seen: Value =
        serde_json::from_slice(&BASE64_STANDARD.decode(encoded.trim()).unwrap()).unwrap();

    assert_eq!(seen["title"], TITLE);
    assert_eq!(
        seen["sections"],
        serde_json::json!(["Verdict", "Figures", "Tables", "Spec", "Provenance"])
    );
    assert_eq!(seen["pictures"], serde_json::json!([1354, 1354]));
    assert_eq!((&seen["foreign"], &seen["overflows"]), (&0.into(), &false.into()));
    for cell in [
        "<i>mine</i>",
        &project.column("summary.csv", "overlap_mean")[0],
        "blockphase spec.toml --threads 1",
    ] {
        assert!(seen["cells"].as_array().unwrap().contains(&cell.into()), "{cell}");
    }
}
