import pytest

from claimwiki.capture.extraction.documents import extract
from claimwiki.capture.extraction.models import Document

FORM = "<form><label>Email</label><input name=e><input type=password><button>Go</button></form>"
SCRIPT = "<script src=/app.js></script>"
BANNER = (
    "<div class=cookie-bar><p>We use cookies to improve this site.</p><button>OK</button></div>"
)
STORY = "<p>The harbour master keeps a table of the tides for every day of the year.</p>" * 4


def read(title, body):
    html = f"""<!doctype html><html><head><title>{title}</title></head><body>
    <header><nav><a href=/>Home</a> <a href=/login>Log in</a></nav></header>{body}
    <footer>© 2026 Harbour Board. All rights reserved.</footer></body></html>"""
    return extract(Document(html.encode(), "text/html"))


WALLS = {
    "gone": [
        ("Page not found | Harbour", "<h1>Oops!</h1><p>Try the search, or go back home.</p>"),
        ("Harbour", "<h1>404</h1>"),
        ("Harbour", "<p>Sorry, the page you are looking for doesn’t exist.</p>"),
        ("Harbour", "<h2>Well, this is awkward</h2><p>We can't find that page.</p>"),
        ("404 Not Found", "<h1>Not Found</h1><p>The requested URL /a was not found here.</p>"),
        ("Not found", f"<p>This page could not be found.</p><h2>Popular now</h2>{STORY}"),
        ("Harbour", "<p>This article is no longer available.</p>"),
        ("ness.example", "<h1>ness.example</h1><p>This domain is for sale. Make us an offer.</p>"),
        (
            "Harbour",
            "<h2>We could not find that page.</h2><p>The board meets at the custom house.</p>",
        ),
        ("港务局", "<p>5 秒后自动跳转至首页</p>"),
        ("页面不存在_港务局", "<p>5 秒后自动返回首页</p>"),
        ("港务局", "<p>抱歉，您访问的页面不存在或已被删除。</p><a href=/>返回首页</a>"),
        ("港务局", "<h1>404</h1><p>哎呀，页面走丢了</p>"),
        ("", "<p>该内容已被发布者删除</p>"),
    ],
    "blocked": [
        (
            "Just a moment...",
            f"<noscript>Enable JavaScript and cookies to continue</noscript>{SCRIPT}",
        ),
        (
            "Harbour",
            "<p>Please verify you are a human to continue.</p><div class=g-recaptcha></div>",
        ),
        ("Security check", "<p>Our systems have detected unusual traffic from your network.</p>"),
        ("安全验证", "<p>请完成下方验证后继续访问</p>"),
        ("港务局", "<p>当前环境异常，完成验证后即可继续访问。</p>"),
        ("Sign in - Harbour", f"<h1>Sign in</h1>{FORM}<p>Forgot your password?</p>"),
        ("Harbour", FORM),
        ("Harbour", "<h1>Tide tables</h1><p>You must log in to view this page.</p>"),
        ("Tides", "<h1>Tides</h1><p>Subscribe to continue reading.</p><p>Already a member?</p>"),
        ("登录 - 港务局", f"<h1>账号登录</h1>{FORM}"),
        ("港务局", "<p>请登录后查看完整内容。</p>"),
        (
            "Before you continue",
            "<p>We use cookies and data to run our services.</p><button>OK</button>",
        ),
        ("Harbour", "<div role=dialog><p>Please accept our cookies to continue.</p></div>"),
        ("港务局", "<h1>我们重视您的隐私</h1><p>我们使用 Cookie 来提供个性化内容和广告。</p>"),
        ("Harbour", "<h1>Sorry, you have been blocked</h1><p>A firewall guards this site.</p>"),
        ("Access Denied", "<p>You don't have permission to access this server.</p>"),
    ],
    "empty": [
        ("Harbour", f"<div id=root></div>{SCRIPT}"),
        ("Harbour", f"<noscript>You need to enable JavaScript to run this app.</noscript>{SCRIPT}"),
        ("Harbour", f"<div id=app><p>Loading…</p></div>{SCRIPT}"),
        ("Harbour", f"<h1>Harbour</h1><div id=tides></div>{SCRIPT}"),
        ("港务局", f"<div id=app>加载中...</div>{SCRIPT}"),
        ("港务局", f"<p>请启用 JavaScript 后再访问本站。</p>{SCRIPT}"),
        ("Harbour", f"<div id=root></div><div>Harbour Board, 1 Quay Street, Ness.</div>{SCRIPT}"),
        ("Harbour", ""),
    ],
    "failed": [("503 Service Unavailable", "<p>Please try again later.</p>")],
}

REAL = [
    ("Hours", "<p>We close at five.</p>"),
    ("Hours", f"<p>We close at five.</p>{BANNER}{SCRIPT}"),
    ("Hours", f"<p>We close at five on Sundays.</p><aside>{FORM}</aside>"),
    ("Hours", f"<p>We close at five.</p><noscript>Please enable JavaScript.</noscript>{SCRIPT}"),
    ("Hours", "<p>We close at five.</p><p>We use cookies to improve this site.</p>"),
    ("Hours", f"<ul><li>Monday 9 to 5<li>Sunday closed</ul>{BANNER}<aside>{FORM}</aside>"),
    ("营业时间", "<p>周日五点关门。</p>"),
    ("Hours", "<h1>Hours</h1><ul><li>Monday 9 to 5<li>Sunday closed</ul>" + SCRIPT),
    ("What is a 404 error?", "<p>A server says “page not found” when a link is broken.</p>"),
    ("404 Not Found", "<h1>404 Not Found</h1><p>This status code indicates a missing page.</p>"),
    ("Page not found", f"<h1>Page not found</h1>{STORY * 3}"),
    ("Fixing 404s", f"<p>The page you are looking for does not exist.</p>{STORY}"),
    ("如何处理 404 错误", "<p>当页面不存在时，服务器会返回 404，并提示“找不到页面”。</p>"),
    ("404 错误", "<h1>404 错误</h1><p>404 状态码表示服务器找不到请求的资源。</p>"),
    ("How captchas work", "<p>A captcha asks you to verify that you are a human.</p>"),
    ("验证码的历史", "<p>验证码最早用于区分人和机器人。</p>"),
    ("Login", "<h1>Login</h1><p>The login program starts a session, and is run by getty.</p>"),
    ("Signing in", "<p>To sign in, type your email and password, then press Enter.</p>"),
    ("Cookie policy", "<p>We use cookies for the basket. They last a week. We sell no data.</p>"),
    ("Notes", "<p>The file does not exist until the first write.</p>"),
    ("笔记", "<p>文件不存在时，程序会自动创建它。</p>"),
    ("Room 404", "<p>Room 404 is on the fourth floor.</p>"),
    ("Loading", "<h1>Loading</h1><p>Ships are loaded at the north quay from six.</p>"),
    ("Tides", f"{STORY}<p>Log in to leave a comment.</p>{FORM}<div class=g-recaptcha></div>"),
    ("Links", "<ul><li><a href=a>Tide tables for Ness</a><li><a href=b>Charts of Wick</a></ul>"),
]


@pytest.mark.parametrize(
    ("status", "title", "body"), [(status, *page) for status in WALLS for page in WALLS[status]]
)
def test_a_wall_is_not_ok(status, title, body):
    page = read(title, body)
    assert (page.status, page.text) == (status, "") and page.reason


@pytest.mark.parametrize(("title", "body"), REAL)
def test_a_real_page_is_ok(title, body):
    page = read(title, body)
    assert (page.status, page.reason, page.truncated) == ("ok", None, False)


@pytest.mark.parametrize(
    "request_to_pay",
    [
        "<p>Subscribe to continue reading.</p>",
        "<div class=subscribe-box><h3>This post is for paid subscribers</h3></div>",
        "<p>登录后可继续阅读全文</p>",
    ],
)
def test_an_article_that_stops_at_a_paywall_is_marked_as_cut_off(request_to_pay):
    page = read("Tides", STORY + request_to_pay)
    assert page.status == "ok" and page.truncated
