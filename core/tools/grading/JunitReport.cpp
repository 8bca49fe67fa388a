#include "core/tools/grading/Reports.h"

#include <QXmlStreamWriter>

namespace warpglass::tools {
namespace {

void writeAttribute(QXmlStreamWriter &xml, const char *name, std::string_view value)
{
    xml.writeAttribute(name, QString::fromUtf8(QByteArrayView(value)));
}

void writeCase(QXmlStreamWriter &xml, const Student &student, const Lesson &lesson,
               const Assessment &assessment)
{
    xml.writeStartElement("testcase");
    writeAttribute(xml, "name", lesson.id);
    writeAttribute(xml, "classname", student.name);
    if (!assessment.passed()) {
        xml.writeStartElement("failure");
        writeAttribute(xml, "type", verdictWord(assessment.verdict));
        writeAttribute(xml, "message", assessment.text());
        xml.writeCharacters(QString::fromStdString(assessment.text()));
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

void writeSuite(QXmlStreamWriter &xml, const Gradebook &book, const StudentResult &result)
{
    const auto hasFailed = [&book](const std::optional<std::size_t> &grade) {
        return !grade || !book.grades[*grade].assessment.passed();
    };
    xml.writeStartElement("testsuite");
    writeAttribute(xml, "name", result.student.name);
    writeAttribute(xml, "tests", std::to_string(book.checkers.size()));
    writeAttribute(xml, "failures", std::to_string(std::ranges::count_if(result.counted, hasFailed)));
    writeAttribute(xml, "errors", "0");
    for (std::size_t lesson = 0; lesson < book.checkers.size(); ++lesson) {
        writeCase(xml, result.student, book.lesson(lesson), book.assessmentOf(result, lesson));
    }
    xml.writeEndElement();
}

} // namespace

std::string junitReportOf(const Gradebook &book)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    writeAttribute(xml, "name", book.id);
    for (const StudentResult &result : book.students) {
        writeSuite(xml, book, result);
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace warpglass::tools
