def test_rotation_is_previewed_applied_named_and_removed(app):
    app.open_page("components", dataset="wine", components_tab="Rotation")
    app.set_value("selectbox", "Method", "promax")
    assert "Promax rotates the first 3 components" in app.text
    assert app.session.options.fitting.rotation == "none"

    app.set_value("toggle", "Use on all pages", True).set_value("text_input", "Name of RC2", "Body")
    assert app.open_page("projection").figure.layout.yaxis.title.text.startswith("Body (")

    app.open_page("components").set_value("toggle", "Use on all pages", False)
    assert "Promax rotates the first 3 components" in app.text
    assert app.open_page("projection").figure.layout.yaxis.title.text.startswith("PC2 (")
