#include "tests/structure/Sources.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

namespace {

/// Each name that several structs, classes or enums have at namespace scope, with their files. The formatter
/// indents every other scope.
QStringList sharedTypeNames(const QMap<QString, QString> &sources)
{
    static const QRegularExpression definition(
        R"(^(?:enum class|enum|struct|class|union) (?:\[\[.*?\]\] |alignas\(.*?\) )?(\w+)(?: final)?\s*(?:\{|:(?!:)[^;{]*\{))",
        QRegularExpression::MultilineOption);
    QMap<QString, QStringList> filesByName;
    for (const auto &[path, text] : sources.asKeyValueRange()) {
        // The installed headers mirror internal types on purpose.
        if (path.startsWith("core/api/warpglass/")) {
            continue;
        }
        const QString code = warpglass::test::splitSource(text).code;
        for (const QRegularExpressionMatch &match : definition.globalMatch(code)) {
            filesByName[match.captured(1)] += path;
        }
    }
    QStringList shared;
    for (const auto &[name, files] : filesByName.asKeyValueRange()) {
        if (files.size() > 1) {
            shared += name + " is in " + files.join(" and ");
        }
    }
    return shared;
}

} // namespace

/// A search for a type's name finds one type, whatever the namespaces.
class TypeNameTest : public QObject
{
    Q_OBJECT

private slots:
    void noTwoTypesShareAName()
    {
        const QStringList shared = sharedTypeNames(warpglass::test::productSources());
        QVERIFY2(shared.isEmpty(), qPrintable(shared.join('\n')));
    }

    void aSecondErrorIsNoticed_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("isShared");
        QTest::newRow("struct") << "ui/A.h" << "struct Error\n{\n};" << true;
        QTest::newRow("private class")
            << "core/A.cpp" << "namespace {\nclass Error final : public B\n{\n};\n}" << true;
        QTest::newRow("enum") << "ui/A.h" << "enum class Error : int { A };" << true;
        QTest::newRow("declaration") << "ui/A.h" << "struct Error;" << false;
        QTest::newRow("member") << "ui/A.h" << "class Unique\n{\n    struct Error\n    {};\n};" << false;
        QTest::newRow("its own member") << "ui/A.cpp" << "struct Error::Part\n{\n};" << false;
        QTest::newRow("in a string") << "core/A.cpp" << "auto code = R\"(\nstruct Error {};\n)\";" << false;
        QTest::newRow("installed") << "core/api/warpglass/A.h" << "struct Error\n{\n};" << false;
    }

    void aSecondErrorIsNoticed()
    {
        QFETCH(QString, path);
        QFETCH(QString, text);
        QFETCH(bool, isShared);
        const QString real = "core/base/Error.h";
        QCOMPARE(sharedTypeNames({{real, warpglass::test::productSources()[real]}, {path, text}}).size(),
                 isShared ? 1 : 0);
    }
};

WARPGLASS_SUITE(TypeNameTest)
#include "TypeNameTest.moc"
