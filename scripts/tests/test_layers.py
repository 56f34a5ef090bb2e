"""The check of the crates' layers must be able to fail."""

import tempfile
import unittest
from pathlib import Path

import check_layers

LIB = "mod graph;\nmod model;\npub use graph::{Graph, Mark as Sign};\npub use model::Model;\n"


def faults(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (
            {"lib.rs": LIB, "model.rs": "use crate::Graph;"} | files
        ).items():
            (Path(folder) / name).parent.mkdir(parents=True, exist_ok=True)
            (Path(folder) / name).write_text(text, encoding="utf-8")
        return list(check_layers.faults(Path(folder)))


class Layers(unittest.TestCase):
    def test_a_cycle_is_found_however_it_is_written(self):
        for name, text in [
            ("graph/mod.rs", "use crate::model::Model;"),
            ("graph/mod.rs", "use crate::{Sign, graph::{a, b}, Model};"),
            ("graph/mod.rs", "use super::Model;"),
            ("graph/list.rs", "fn f() { super::super::model::g() }"),
            ("graph/list.rs", "use crate::defined_in_lib;"),
        ]:
            with self.subTest(text):
                self.assertIn("cycle", "".join(faults({name: text})))

    def test_comments_strings_and_siblings_are_no_imports(self):
        text = '//! See [crate::Model].\nuse super::model;\nconst A: &str = "crate::Model";'
        self.assertEqual(faults({"graph/list.rs": text}), [])

    def test_loose_files_are_counted(self):
        files = {f"file{k}.rs": "" for k in range(7)}
        self.assertIn("9 loose files", "".join(faults({"graph/mod.rs": ""} | files)))
