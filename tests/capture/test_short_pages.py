"""Very short pages: notices in everyday wording, and real pages that share their words."""

from support.fetching import fetched, text_of

FORM = "<form><input name=e><input type=password><button>Continue</button></form>"
BAR = "<div><a href=/>Home</a> | <a href=/about>About</a></div>"

NOTICES = {
    "gone": [
        (
            "<h1>Hmm, we couldn't find that one</h1><p>The link may be broken, or the page "
            "may have been removed.</p>"
        ),
        (
            "<h1>Looks like you're lost</h1><p>There's nothing at this address. Head back "
            "to the homepage.</p>"
        ),
        (
            "Sorry, we can't seem to locate the page you requested. Please check the URL "
            "and try again."
        ),
        (
            "<h2>Product not found</h2><p>The product you are looking for is no longer "
            "available.</p>"
        ),
        "<h1>No such page</h1><p>Try the index instead.</p>",
        "<h1>404: this is not the page you are looking for</h1>",
        "你似乎来到了没有知识存在的荒原<h1>404</h1>",
        "抱歉，指定的主题不存在或已被删除或正在被审核",
        "該頁面已被移除或不存在，請返回首頁。",
        "啊哦，你想找的页面好像飞走了～<a href=/>返回首页</a>",
        "该商品已下架或不存在。",
        (
            "<h1>Whoops, nothing to see here</h1><p>The page you tried to reach has gone "
            "missing.</p>"
        ),
        "The requested page could not be located.",
        "对不起，您请求的页面无法找到。",
    ],
    "blocked": [
        "<h1>Let's make sure you're human</h1><p>Complete the puzzle to carry on.</p>",
        "To continue, please complete the CAPTCHA below.",
        (
            "We noticed unusual activity from your IP address. Please solve this puzzle to "
            "access the site."
        ),
        (
            "<h1>Welcome back</h1><p>Enter your email and password to access your "
            f"dashboard.</p>{FORM}"
        ),
        "You need an account to read this article.<a href=/l>Sign in</a>",
        "Your session has expired. Please log in again.",
        "Login required. Only signed-in users can see this page.",
        (f"<h1>Sign in to Harbour Cloud</h1>{FORM}<p>New to Harbour? Create an account.</p>"),
        (
            "<h1>Cookies on Harbour</h1><p>We need your consent before you can view this "
            "site. Choose whether to accept or reject cookies.</p><button>Accept</button>"
        ),
        ("Unfortunately, our website is currently unavailable in most European countries."),
        "請完成人機驗證以繼續瀏覽。",
        f"<h1>欢迎回来</h1><p>请输入手机号和密码。</p>{FORM}",
        "請先登入會員，才能閱讀全文。",
        ("本網站使用 Cookie 以提升您的體驗，請點選「同意」後繼續瀏覽。<button>同意</button>"),
        ("继续访问前，请阅读并同意我们的隐私政策和 Cookie 政策。<button>同意</button>"),
        "Access to this page requires you to log in.",
    ],
    "empty": [
        "This site works best with JavaScript. Please turn it on and reload the page.",
        "Your browser does not support JavaScript, or it is switched off.",
        "JavaScript needs to be enabled to use this application.",
        "<div id=shell><span>Loading</span></div><script src=/a.js></script>",
        "Please wait while the app loads.",
        "Redirecting...",
        "您的浏览器不支持或禁用了 JavaScript，无法正常显示本页。",
        "<div>載入中，請稍候…</div><script src=/a.js></script>",
        "<div>数据加载中，请稍后</div><script src=/a.js></script>",
        "JavaScript is turned off in your browser. Turn it on to use Shop.",
    ],
}

REAL = [
    (
        "404 Not Found - HTTP | Docs",
        "<h1>404 Not Found</h1><p>Servers send 404 when no resource matches the URL. "
        "Links that lead to a 404 page are often called broken links.</p>",
    ),
    (
        "HTTP 404",
        "<h1>HTTP 404</h1><p>The code was defined in 1992, and tells a client that the "
        "server could not find what was requested.</p>",
    ),
    (
        "Why we dropped captchas",
        "“Please verify you are human” annoyed our users. We replaced it with rate "
        "limits in March.",
    ),
    ("Privacy", "<h1>Privacy</h1><p>This site uses no cookies and keeps no logs.</p>"),
    ("Privacy", "<h1>Privacy</h1><p>We use no cookies.</p>"),
    ("JavaScript", "JavaScript is required for the exam. The course starts in May."),
    ("Install", "The plugin requires JavaScript 2020 or later."),
    ("Welcome back", "<h1>Welcome back</h1><p>Term starts on 4 September.</p>"),
    (
        "404 页面设计",
        "<h1>404 页面设计</h1><p>页面不存在是常见的问题，好的 404 页面应提供返回首页的链接。</p>",
    ),
    ("使用说明", "登录后可以查看订单，也可以修改收货地址。"),
    ("常见问题", "问题不存在唯一的解法。"),
    (
        "News",
        "This post was deleted by mistake last week and is back now, with the missing "
        "photos from the regatta.",
    ),
    ("About", "This site is written in plain HTML with no JavaScript."),
    ("About", "This page shows how to sort an array in JavaScript."),
    ("关于", "本站分享 JavaScript 学习笔记。"),
    ("Poem", "You are human, and so am I."),
    ("Puzzle 12", "Solve the puzzle by Friday to win a book."),
    ("Contact", "Send your request to the office, please.<div class=g-recaptcha></div>"),
    ("Club", f"<p>Your membership costs $10 a year.</p><aside>{FORM}</aside>"),
    ("Shop", "We are closed for lunch. We will be back shortly."),
    ("游戏", "请在周五前完成拼图。"),
    ("Ports", "<ul><li>Loading<li>Unloading</ul>"),
]


def served(wiki, web, pages):
    for number, (title, body) in enumerate(pages):
        web[f"/{number}"] = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
    return fetched(wiki, *(web.url(f"/{number}") for number in range(len(pages))))


def test_notices_are_told_from_real_pages(wiki, web):
    cases = [(status, "Harbour", body) for status in NOTICES for body in NOTICES[status]]
    cases += [("ok", *page) for page in REAL]
    found = served(wiki, web, [(title, BAR + body) for _, title, body in cases])
    assert [(s.status, *case[1:]) for s, case in zip(found, cases, strict=True)] == cases


def test_menus_that_no_markup_names_are_dropped(wiki, web):
    text = "<p>We close at five.</p>"
    links = "<ul><li><a href=a>Ness</a><li><a href=b>Wick</a></ul>"
    expected = {
        BAR + text + BAR: "We close at five.",
        links + text: "We close at five.",
        f"<h1><a href=/>Harbour</a></h1><a href=a>About</a>{text}": "We close at five.",
        f"<h1><a href=/hours>Hours</a></h1>{text}": "# Hours\n\nWe close at five.",
        f"<p>Ports that we serve:</p>{links}": "Ports that we serve:\n\n- Ness\n- Wick",
        links: "- Ness\n- Wick",
    }
    found = served(wiki, web, [("Hours", body) for body in expected])
    assert [text_of(wiki, source) for source in found] == list(expected.values())
