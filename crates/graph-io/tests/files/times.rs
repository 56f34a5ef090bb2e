use graph_io::{Clock, Network, Options, Time, Weights};

use crate::support::{arcs, columns, graphml, read, read_with, refused_with};

fn found() -> Options {
    Options { time: Some(Time::Found), ..Options::default() }
}

fn in_column(name: &str) -> Options {
    Options { time: Some(Time::Column(name.into())), ..Options::default() }
}

/// The events, as `time a>b weight`.
fn shown(network: &Network) -> String {
    let events = network.events.iter().map(|event| {
        let ends = event.ends.map(|i| network.names[i as usize].as_str()).join(">");
        format!("{} {ends} {}", network.clock.show(event.time), event.weight)
    });
    Vec::from_iter(events).join(", ")
}

#[track_caller]
fn events(text: &str, options: &Options) -> String {
    shown(&read_with(text, options).unwrap_or_else(|error| panic!("{text:?} gave: {error}")))
}

#[test]
fn times_are_found_in_every_format_that_has_them() {
    for text in [
        "1 2 7.5\n2 3 -2\n3 3 1",
        "Calls\nTime Stamp;From;To;Weight\n-2;2;3;5\n7,5;1;2;5\n9;1;3;0",
        "who,year,whom\n1,7.5,2\n2,-2,3",
        "1 2 {'t': 7.5}\n2 3 {'t': -2}",
        "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]
         edge [ source 2 target 1 time 7.5 ] edge [ source 2 target 3 Time -2 ] ]",
        &graphml(
            r#"<key id="k" for="edge" attr.name="snapshot"><default>7.5</default></key>
            <graph><node id="1"/><node id="2"/><node id="3"/><edge source="1" target="2"/>
            <edge source="3" target="2"><data key="k">-2</data></edge></graph>"#,
        ),
    ] {
        assert_eq!(events(text, &found()), "-2 2>3 1, 7.5 1>2 1", "{text}");
    }
    for text in ["*Vertices 2\n*Edges\n1 2", "%%MatrixMarket matrix array real general\n1 1\n0"] {
        refused_with(text, &found(), 1, "give no times");
    }
}

#[test]
fn dates_are_seconds_since_1970() {
    let seconds = |stamp: &str| {
        let network = read_with(format!("ann,bob,{stamp}\ncat,dan,2030-01-01"), &found()).unwrap();
        assert_eq!(network.clock, Clock::Calendar);
        network.events[0].time - 1_709_251_200.0
    };
    for (stamp, expected) in [
        ("2024-03-01", 0.0),
        ("2024/3/1", 0.0),
        ("2024-02-29 9:05", -53_700.0),
        ("2024/03/01 13:00", 46_800.0),
        ("2024-03-01t13:00:05.25z", 46_805.25),
        ("2024-03-01T13:00:00+01:00", 43_200.0),
        ("2024-03-01 13:00:00 -0130", 52_200.0),
        ("2024-03-01 13:00:00 UTC", 46_800.0),
    ] {
        assert_eq!(seconds(stamp), expected, "{stamp}");
    }
    for text in [
        "a b 2024-03-01 13:00\nb c 1969-12-31 23:59:59",
        "a b 2024-03-01 14:00 +0100\nb c 1969-12-31 23:59:59 +0000",
        "2024-03-01 13:00\ta\tb\n1969-12-31 23:59:59\tb\tc",
        "2024-03-01 13:00 a b\n1969-12-31 23:59:59 b c",
        "date,time,from,to\n2024-03-01,13:00,a,b\n1969-12-31,23:59:59,b,c",
        "from to time\na b 2024-03-01 13:00\nb c 1969-12-31 23:59:59",
        "caller,callee,when\na,b,2024-03-01T13:00\nb,c,1969-12-31T23:59:59",
    ] {
        assert_eq!(events(text, &found()), "1969-12-31 23:59:59 b>c 1, 2024-03-01 13:00 a>b 1");
    }
}

#[test]
fn times_are_shown_plainly() {
    assert_eq!([0.1 + 0.2, -0.0, 31220.0].map(|t| Clock::Numbers.show(t)), ["0.3", "0", "31220"]);
    assert_eq!(
        [0.0, 60.0, 0.25].map(|t| Clock::Calendar.show(t)),
        ["1970-01-01", "1970-01-01 00:01", "1970-01-01 00:00:00.25"]
    );
}

#[test]
fn times_are_neither_weights_nor_ends() {
    let weighted = |options| Options { weights: Weights::Amounts, ..options };
    let text = "a b 5 2\nb c 4 3\na b 5 1";
    assert_eq!(events(text, &weighted(in_column("3"))), "4 b>c 3, 5 a>b 1, 5 a>b 2");
    assert_eq!(events("a b 5\nb c 4", &weighted(found())), "4 b>c 1, 5 a>b 1");
    assert_eq!(read_with("a b 5\nb c 4", &found()).unwrap().tally.weights, 0);
    let signed = Options { weights: Weights::Signs, ..found() };
    assert_eq!(events("a b -1 5\nb c 1 4", &signed), "4 b>c 1, 5 a>b -1");

    let text = "1 1 2\n1 2 3\n2 1 2";
    let expected = "1 1>2 1, 1 2>3 1, 2 1>2 1";
    assert_eq!(events(text, &in_column("1")), expected);
    assert_eq!(events(text, &Options { time: Some(Time::Found), ..columns("2", "3") }), expected);
    let network = read_with(text, &in_column("1")).unwrap();
    assert_eq!(arcs(&network), "1>2 2>3");
    assert_eq!(shown(&network.keep(&[false, true, true])), "1 2>3 1");
}

#[test]
fn unclear_times_are_refused() {
    for (text, line, words) in [
        ("a,b,03/04/2024\nb,c,05/04/2024", 1, "order of day and month"),
        ("a,b,2024-03-01\nb,c,17", 2, "is a number, but line 1 has a date"),
        ("a,b,2024-03-01\nb,c,2023-02-29", 2, "is not a time"),
        ("from,to,time\na,b,1\nb,c,NaN", 3, "is not a time"),
        ("from,to,time\na,b,1\nb,c,\n", 3, "has no time"),
        ("from,to,year,day\na,b,1,2", 1, "could each hold the times"),
        ("from,to,cost\na,b,1", 1, "--time COLUMN"),
        ("a b 0.5 7.5\nb c 0.5 8.5", 1, "--time COLUMN"),
        ("a b\nb c", 1, "no column of times"),
        ("graph [ node [ id 1 ] node [ id 2 ]\nedge [ source 1 target 2 ] ]", 2, "has no time"),
    ] {
        refused_with(text, &found(), line, words);
    }
    refused_with("from,to,t\na,b,1", &in_column("to"), 1, "two parts");
}

#[test]
fn unused_times_get_a_remark() {
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 date 3 ] ]";
    for text in ["from,to,date\na,b,3", gml] {
        let network = read(text);
        assert!(network.events.is_empty());
        assert!(
            network.remarks.concat().contains(r#""date" are ignored; --window would use them"#)
        );
    }
}
