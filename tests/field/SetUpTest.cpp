#include "core/client/remote/Remotes.h"
#include "core/compile/nvrtc/Installation.h"
#include "tests/field/StandIns.h"
#include "ui/widgets/Banner.h"
#include "ui/window/WindowList.h"

#include <QComboBox>
#include <QLineEdit>

using namespace warpglass;
using namespace warpglass::test;

namespace {

QString bannerText(WindowRig &rig, const QString &name)
{
    for (const ui::Banner *banner : rig.window().findChildren<ui::Banner *>()) {
        if (banner->objectName() == name && banner->isVisible()) {
            return banner->message();
        }
    }
    return {};
}

bool comesToSay(WindowRig &rig, const QString &words, const QString &name = "Connection")
{
    return eventually([&] { return bannerText(rig, name).contains(words); });
}

bool comesToUse(WindowRig &rig, const QString &device)
{
    return eventually([&] { return rig.find<QComboBox>("Device").currentText() == device; });
}

} // namespace

class SetUpTest : public QObject
{
    Q_OBJECT

private slots:
    void fromNoRemoteToARunOnItsGpu()
    {
        const Sandbox sandbox;
        const Variable home("HOME", sandbox.path("home"));
        const Cluster cluster(sandbox);
        WindowRig rig;
        rig.startWith("__global__ void k(int *data) {}");
        const QString own = rig.find<QComboBox>("Device").currentText();
        rig.choose("Device", "Remote GPUs…");
        QCOMPARE(rig.find<QComboBox>("Device").currentText(), own);
        rig.type("Name", "lab");
        rig.type("Command", cluster.srun());
        rig.click("Save and Connect");
        QVERIFY(comesToSay(rig, "needs this release's worker"));

        cluster.setBusy(true);
        rig.click("Copy It There");
        QVERIFY(comesToSay(rig, "Waiting for a GPU on lab"));
        cluster.setBusy(false);
        QVERIFY(comesToUse(rig, "Fake GTX 1650 (GPU 0) on lab"));
        QCOMPARE(bannerText(rig, "Connection"), "");
        rig.settle();
        rig.run();
        VERIFY_SAYS(rig.verdict(), "Fake GTX 1650");
        VERIFY_CONTAINS(client::Remotes().find("lab")->worker, ".local/share/warpglass");

        rig.choose("Device", "Back to this computer");
        QVERIFY(eventually([&] { return !cluster.isAllocated(); }));
        QVERIFY(eventually([&] { return !rig.find<QComboBox>("Device").currentText().contains("lab"); }));
    }

    void windowsShareTheLinkAndKeepTheirDevices()
    {
        const Sandbox sandbox;
        const Variable home("HOME", sandbox.path("home"));
        const Cluster cluster(sandbox);
        VERIFY_OK(client::Remotes().save({"lab", cluster.srun().toStdString()}));
        const QString source = sandbox.write("k.cu", "__global__ void k(int *data) {}");
        const QString remoteGpu = "Fake GTX 1650 (GPU 0) on lab";
        ui::Backend backend;
        ui::WindowList windows(backend, sharedTheme());
        WindowRig staying(windows.open(source));
        const QString simulator = staying.find<QComboBox>("Device").currentText();
        {
            WindowRig connecting(windows.open(source));
            connecting.choose("Device", "Connect to lab");
            QVERIFY(comesToSay(connecting, "needs this release's worker"));
            connecting.click("Copy It There");
            QVERIFY(comesToUse(connecting, remoteGpu));
            connecting.window().close();
        }
        QCOMPARE(staying.find<QComboBox>("Device").currentText(), simulator);
        staying.choose("Device", remoteGpu);
        staying.run();
        VERIFY_SAYS(staying.verdict(), "Fake GTX 1650");
        QVERIFY(WindowRig(windows.open(source)).find<QComboBox>("Device").findText(remoteGpu) >= 0);
    }

    void aFailedOrAbandonedLinkLosesNothing()
    {
        const Sandbox sandbox;
        const Cluster cluster(sandbox);
        const QString refusing =
            writeScript(sandbox, "refusing", "echo '<b>me</b>: Permission denied (publickey).' >&2");
        VERIFY_OK(client::Remotes().save({"locked", refusing.toStdString()}));
        VERIFY_OK(client::Remotes().save({"busy", cluster.srun().toStdString()}));
        WindowRig rig;
        const experiment::Experiment before = rig.experiment();
        rig.choose("Device", "Connect to locked");
        QVERIFY(comesToSay(rig, "refused your key"));
        cluster.setBusy(true);
        rig.choose("Device", "Connect to busy");
        QVERIFY(comesToSay(rig, "Waiting for a GPU"));
        rig.click("Use This Computer");
        rig.run();
        QCOMPARE(rig.verdictTone(), ui::Tone::Success);
        QCOMPARE(cluster.cancelled(), "4711");
        QVERIFY(rig.experiment() == before);
    }

    void aBadCommandStaysInTheDialog()
    {
        const Sandbox sandbox;
        WindowRig rig;
        rig.trigger("Remote GPUs…");
        rig.type("Command", "ssh 'a");
        rig.click("Save");
        VERIFY_SAYS(rig.labels(), "not a plain command");
        QCOMPARE(rig.find<QLineEdit>("Command").text(), "ssh 'a");
        rig.click("Cancel");
    }

    void nvrtcIsFetchedOnlyAfterAsking()
    {
        const Sandbox sandbox;
        const compile::Installation real = compile::findInstallations().value().front();
        // In place of pip, which is asked to download wheels and then to unpack them into its last argument.
        writeScript(sandbox, "tools/python3",
                    QString(R"(
[ "$2" = zipfile ] || exit 0
mkdir -p "$5/nvidia/cuda_nvrtc/lib" "$5/nvidia/cuda_nvrtc/include"
ln -s '%1' '%2' "$5/nvidia/cuda_nvrtc/lib")")
                        .arg(real.library.c_str(), real.builtins.c_str()));
        const Variable path("PATH", sandbox.path("tools") + ":/usr/bin:/bin");
        const Variable hidden("WARPGLASS_CUDA", sandbox.path("cuda"));
        WindowRig rig(sandbox.write("k.cu", "__global__ void k(int *data) { data[0] = 1; }"));
        QVERIFY(comesToSay(rig, "needs NVIDIA's NVRTC"));
        rig.click("Get NVRTC…");
        QVERIFY(comesToSay(rig, "Download NVRTC and", "Offer"));
        QVERIFY(!QFile::exists(sandbox.path("cuda")));
        rig.click("Download");
        QVERIFY(comesToSay(rig, "Kernels run on", "Diagnosis"));
        rig.click("Close");
        QVERIFY(eventually([&] { return bannerText(rig, "Connection").isEmpty(); }));
        rig.run();
        QCOMPARE(rig.verdictTone(), ui::Tone::Success);
    }
};

WARPGLASS_SUITE(SetUpTest)
#include "SetUpTest.moc"
