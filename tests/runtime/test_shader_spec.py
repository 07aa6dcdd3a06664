"""wgpu accepts WGSL that the specification forbids, so Chromium's compiler judges the shaders."""

import shutil

import pytest
from cli_support import ROOT
from playwright.sync_api import sync_playwright

COMPLAINTS = """async codes => {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) return null;
    const device = await adapter.requestDevice();
    const infos = codes.map(code => device.createShaderModule({code}).getCompilationInfo());
    return (await Promise.all(infos)).map(i => i.messages.map(m => `${m.lineNum}: ${m.message}`));
}"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_strict_compiler_has_no_complaint(tmp_path):
    shaders = [path.read_text("utf-8") for path in (ROOT / "algorithms").rglob("*.wgsl")]
    (blank := tmp_path / "blank.html").write_text("<p>")
    flags = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        page.goto(blank.as_uri())
        complaints = page.evaluate(COMPLAINTS, ["const MIXED = 1u << 2u | 3u;", *shaders])
    if complaints is None:
        pytest.skip("this Chromium has no WebGPU")
    assert complaints[0]
    assert shaders and complaints[1:] == [[]] * len(shaders)
