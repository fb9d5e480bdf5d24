package rhumb.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import rhumb.e2e.Browser;
import rhumb.testing.Await;

/** The console's page, as somebody in front of it uses it. */
record Page(Browser browser) {
    private static final int MOST_TABS = 200;

    void open(String address) {
        browser.open("about:blank");
        browser.open(address);
    }

    /** What is to be seen in the elements. */
    String text(String selector) {
        return browser.evaluate(
                        "[...document.querySelectorAll('" + selector
                                + "')].filter(element => element.checkVisibility()).map(element => element.innerText).join('\\n')")
                .asText();
    }

    void awaitText(String selector, String... parts) {
        Await.eventually(selector, () -> {
            if (browser.exceptions().isEmpty()) {
                assertThat(text(selector)).contains(parts);
            }
        });
        assertThat(browser.exceptions()).isEmpty();
    }

    void fill(String selector, String text) {
        browser.click(selector);
        browser.evaluate("document.activeElement.select()");
        browser.type(text);
    }

    void lookUp(String table, String key) {
        fill("#find-table", table);
        fill("#find-key", key);
        browser.press(Browser.Key.ENTER);
    }

    void choose(String job) {
        awaitText("nav", job);
        int place = browser.texts("nav strong").indexOf(job) + 1;
        browser.click("nav a:nth-child(" + place + ")");
        Await.await("the job is shown", () -> text("h1 span:first-child").equals(job));
    }

    void confirm(String button, String question) {
        browser.click(button);
        assertThat(text("#confirm-title")).isEqualTo(question);
        browser.click("#go");
    }

    boolean hasFocus(String selector) {
        return browser.evaluate("document.activeElement.matches('" + selector + "')")
                .asBoolean();
    }

    void tabTo(String selector) {
        for (int tabs = 0; !hasFocus(selector); tabs++) {
            assertThat(tabs).as("presses of Tab to reach " + selector).isLessThan(MOST_TABS);
            browser.press(Browser.Key.TAB);
        }
        assertThat(browser.evaluate("getComputedStyle(document.activeElement).outlineStyle")
                        .asText())
                .isNotEqualTo("none");
    }

    /** Nothing makes a phone's window scroll sideways. */
    void assertFitsANarrowWindow(String name) {
        browser.resize(360, 2400);
        Await.eventually(
                "the page fits",
                () -> assertThat(browser.evaluate("document.documentElement.scrollWidth")
                                .asInt())
                        .isLessThanOrEqualTo(360));
        picture(name + "-narrow");
        browser.resize(1280, 800);
    }

    /** With {@code -Drhumb.screenshots=FOLDER}. */
    void picture(String name) {
        String folder = System.getProperty("rhumb.screenshots");
        if (folder != null) {
            try {
                browser.screenshot(Path.of(folder, name + ".png"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
