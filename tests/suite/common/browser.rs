//! Real Chromium at a phone's size, driven through `chromedriver` on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use base64::Engine;
use deciban::internals::text::slug;
use serde_json::{Value, json};

use super::phone::agent;

pub const WIDTH: u32 = 390;

pub struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let mut command = Command::new("chromedriver");
        let command = command.arg("--port=0").stdout(Stdio::piped());
        let mut driver = command.spawn().expect("chromedriver is installed");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        let port = lines.by_ref().map_while(Result::ok).find_map(|line| {
            let (_, port) = line.split_once("successfully on port ")?;
            Some(port.trim_end_matches('.').to_owned())
        });
        std::thread::spawn(move || lines.count());
        let mut browser = Self {
            driver,
            session: format!("http://127.0.0.1:{}/session", port.unwrap()),
        };

        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        #[cfg(unix)]
        let is_root = rustix::process::geteuid().is_root();
        #[cfg(not(unix))]
        let is_root = false;
        if is_root {
            flags.push("--no-sandbox");
        }
        let screen = json!({"width": WIDTH, "height": 760, "pixelRatio": 1.5});
        let options = json!({"args": flags, "mobileEmulation": {"deviceMetrics": screen}});
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let session = browser.ask("", &wanted)["sessionId"].take();
        browser.session += &format!("/{}", session.as_str().unwrap());
        browser
    }

    fn try_asking(&self, path: &str, body: &Value) -> Result<Value, String> {
        let request = agent().post(format!("{}{path}", self.session));
        let mut response = request.send(body.to_string()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        if !response.status().is_success() {
            return Err(text);
        }
        Ok(serde_json::from_str::<Value>(&text).unwrap()["value"].take())
    }

    #[track_caller]
    fn ask(&self, path: &str, body: &Value) -> Value {
        self.try_asking(path, body).unwrap()
    }

    pub fn open(&self, address: &str) {
        self.ask("/url", &json!({"url": address}));
    }

    pub fn download_into(&self, folder: &std::path::Path) {
        let params = json!({"behavior": "allow", "downloadPath": folder});
        let command = json!({"cmd": "Browser.setDownloadBehavior", "params": params});
        self.ask("/goog/cdp/execute", &command);
    }

    pub fn reload(&self) {
        self.ask("/refresh", &json!({}));
    }

    /// Null while a page is on its way.
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.try_asking("/execute/sync", &script)
            .unwrap_or_default()
    }

    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let found = self.ask(
            "/element",
            &json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        format!("/element/{}", id.as_str().unwrap())
    }

    #[track_caller]
    pub fn touch(&self, selector: &str) {
        self.ask(&format!("{}/click", self.element(selector)), &json!({}));
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let element = self.element(selector);
        self.ask(&format!("{element}/clear"), &json!({}));
        self.ask(&format!("{element}/value"), &json!({"text": text}));
    }

    /// Waits for a page that says something, and checks that it fits across the screen. With
    /// `SCREENSHOTS` set to a folder, it leaves a picture of the page there.
    #[track_caller]
    pub fn expect(&self, text: &str) {
        super::eventually(|| {
            let page =
                self.evaluate("document.readyState == 'complete' && document.body.innerText");
            page.as_str().is_some_and(|page| page.contains(text))
        });
        assert_eq!(
            self.evaluate("document.documentElement.scrollWidth"),
            WIDTH,
            "{text}"
        );
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            let command =
                json!({"cmd": "Page.captureScreenshot", "params": {"captureBeyondViewport": true}});
            let picture = self.ask("/goog/cdp/execute", &command)["data"].take();
            let bytes = base64::engine::general_purpose::STANDARD.decode(picture.as_str().unwrap());
            let path = std::path::Path::new(&folder).join(slug(text));
            std::fs::write(path.with_extension("png"), bytes.unwrap()).unwrap();
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
