"""The command line, output files and plots."""

import os
import re
import resource
import signal
import subprocess
import time
from xml.etree import ElementTree

from support import COMMAND, SOURCE, CommandTest, houses, with_cell

TABLE = houses()
SVG = "{http://www.w3.org/2000/svg}"


class Usage(CommandTest):
    def test_help_and_version(self):
        self.assertRegex(self.regfit("--version").stdout, r"\Aregfit \d+\.\d+\.\d+\n\Z")
        text = self.regfit("predict", "--help").stdout
        self.assertIn("Examples:\n  regfit predict", text)
        self.assertNotIn("--folds", text)

    def test_manuals_describe_every_option(self):
        options = re.findall(r"^  (--[\w-]+)", self.regfit("--help").stdout, re.M)
        self.assertGreater(len(options), 30)
        for page in (SOURCE / "regfit.1", SOURCE.parent / "docs/command.md"):
            described = re.findall(r"--[\w-]+", page.read_text("utf-8").replace("\\-", "-"))
            self.assertEqual(set(options) - set(described), set(), page)

    def test_wrong_command_lines(self):
        self.write(TABLE, "f")
        for line, phrase in [
            ("", "name a command"),
            ("train f", 'unknown command "train"'),
            ("curve f", "learning, degree or path"),
            ("predict f", "MODEL FILE"),
            ("fit f", "--target"),
            ("fit f g --target y", 'unexpected argument "g"'),
            ("fit f --target", "--target needs a value"),
            ("fit f --target y --fast", "unknown option --fast"),
            ("fit f --target y --model tree", "ols, ridge, lasso or elastic-net"),
            ("fit f --target y --model lasso", "needs one --lambda"),
            ("fit f --target y --lambda 1", "belongs to --model"),
            ("fit f --target y --direction best", "does not apply to fit"),
            ("cv f --target y --model ridge --lambda -1", "numbers from 0 up"),
            ("cv f --target y --folds 1", "from 2 up"),
            ("cv f --target y --folds 3 --loo", "cannot be combined"),
            ("cv f --target y --holdout 20", "between 0 and 1"),
            ("cv f --target y --memory lots", "such as 500M"),
            ("cv f --target y --save ./f", "would replace"),
            ("cv f --target y --save g --plot g", "would replace"),
        ]:
            with self.subTest(line):
                self.assert_refused(self.regfit(*line.split(), status=2), phrase)

    def test_absent_file(self):
        done = self.regfit("fit", "nowhere.csv", "--target", "y", status=1)
        self.assert_refused(done, "cannot read nowhere.csv: No such file")


class OutputFiles(CommandTest):
    OUTPUTS = ("--save", "model", "--plot", "plot.svg")

    def setUp(self):
        super().setUp()
        self.write("old", "model")
        self.write("old", "plot.svg")

    def assert_untouched(self):
        files = {p.name: p.read_text() for p in self.folder.iterdir() if p.suffix != ".csv"}
        self.assertEqual(files, {"model": "old", "plot.svg": "old"})

    def test_failure_leaves_old_files(self):
        self.train("cv", with_cell(TABLE, 9, "area", "big"), *self.OUTPUTS, status=1)
        self.train("cv", TABLE, *self.OUTPUTS, "--test", "absent.csv", status=1)
        self.train("cv", TABLE, "--save", "model", "--plot", "absent/plot.svg", status=1)
        self.assert_untouched()

    def test_write_that_fails_leaves_old_files(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        done = self.train("cv", TABLE, *self.OUTPUTS, status=1, preexec_fn=limit_file_size)
        self.assert_refused(done, "cannot write model")
        self.assert_untouched()

    def test_interruption_leaves_old_files(self):
        line = [COMMAND, "cv", "-", "--target", "price", *self.OUTPUTS]
        with subprocess.Popen(line, cwd=self.folder, stdin=subprocess.PIPE) as running:
            while running.poll() is None and len(os.listdir(self.folder)) < 4:
                time.sleep(0.01)
            running.terminate()
            self.assertEqual(running.wait(), -signal.SIGTERM)
        self.assert_untouched()

    def test_replacing_keeps_links_and_modes(self):
        (self.folder / "model").chmod(0o640)
        (self.folder / "link").symlink_to("model")
        self.train("fit", TABLE, "--save", "link")
        self.assertIn("OLS for price", self.regfit("show", "model").stdout)
        self.assertEqual((self.folder / "model").stat().st_mode & 0o777, 0o640)


class Plots(CommandTest):
    def plot(self, command, table, *options, **settings):
        report = self.report(command, table, *options, "--plot", "plot.svg", **settings)
        root = ElementTree.parse(self.folder / "plot.svg").getroot()
        self.assertNotRegex(ElementTree.tostring(root, "unicode"), r"\b(nan|inf|href|script)\b")
        return report, root, [text.text for text in root.iter(SVG + "text")]

    def test_cv_curve_marks_its_lowest_point(self):
        report, root, texts = self.plot("cv", TABLE, "--model", "lasso", "--lambda", "1,30,300,900")
        self.assertIn(f"chosen: λ = {report['lambda']:.4g}", texts)
        dots = [(float(dot.get("cy")), dot.get("cx")) for dot in root.iter(SVG + "circle")]
        marker = root.find(f"{SVG}path[@stroke-dasharray]").get("d")
        self.assertTrue(marker.startswith(f"M{max(dots)[1]} "))
        bars = root.find(f"{SVG}path[@class='error-bars']").get("d")
        self.assertEqual((len(dots), bars.count("V")), (4, 4))

    def test_axes_are_labelled(self):
        for command, options, labels in [
            ("cv", ["--model", "ridge"], ["Penalty λ (sum scale)", "Mean squared error"]),
            ("cv", ["--model", "lasso", "--lambda", "0,1"], ["Penalty λ (sum scale)"]),
            ("cv", ["--model", "elastic-net", "--l1-ratio", "0.2,0.9"], ["L1 ratio"]),
            ("cv", ["--model", "ols"], ["Model", "OLS"]),
            ("cv", [], ["Model", "LASSO", "chosen"]),
            ("select", [], ["+area", "+town", "Search score (mean squared error)"]),
            ("select", ["--direction", "best", "--criterion", "bic"], ["Columns in the model"]),
            ("curve learning", [], ["Training rows", "held-out rows", "training rows"]),
            ("curve degree", ["--use", "area"], ["Degree", "Mean squared error"]),
            ("curve path", [], ["town=Elm", "Coefficient, in the file's units"]),
        ]:
            with self.subTest(command=command, options=options):
                self.assertLessEqual(set(labels), set(self.plot(command, TABLE, *options)[2]))

    def test_names_stay_text(self):
        names = ["<b>&amp;]]>", 'a "b", \\c', "面積\n\x1b[2J", "%s%n", "</svg>"]
        table = [names, *TABLE[1:]]
        report, _, texts = self.plot("curve path", table, target=names[4])
        self.assertEqual(list(report["path"]["coefficients"])[:3], names[:3])
        self.assertLessEqual({*names[:2], "面積\\n\\x1b[2J", "%s%n=Elm"}, set(texts))
        printed = self.train("fit", table, "--ignore", names[1], target=names[4]).stdout
        self.assertIn("面積\\n\\x1b[2J", printed)
        self.assertNotIn(names[1], printed)

    def test_show_draws_the_saved_curve(self):
        self.train("cv", TABLE, "--model", "lasso", "--save", "model", "--plot", "first.svg")
        self.regfit("show", "model", "--plot", "second.svg")
        first, second = (self.folder / name for name in ("first.svg", "second.svg"))
        self.assertEqual(first.read_bytes(), second.read_bytes())
