import java.nio.file.Files;
import java.nio.file.Paths;

/** Has the JVM verify each class that a file lists, and prints those that it refuses. */
final class Link {
    private Link() {
    }

    public static void main(String[] arguments) throws Exception {
        for (String name : Files.readAllLines(Paths.get(arguments[0]))) {
            try {
                Class.forName(name, false, Link.class.getClassLoader()).getDeclaredMethods();
                System.out.println("linked " + name);
            } catch (LinkageError | ClassNotFoundException problem) {
                System.out.println(problem.getClass().getSimpleName() + " " + name);
            }
        }
    }
}
